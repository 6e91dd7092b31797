# Every target needs only Python 3.11+ and make: the first one builds .venv.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test coverage lint bench dist lock

demo: $(VENV)/.installed
	$(BIN)/addons demo $(ARGS)

# Workers wait a lot, so three suit even two cores. Each runs control planes, so more would crowd the machine.
test: $(VENV)/.installed-dev
	$(BIN)/pytest --numprocesses 3 --dist loadfile --no-loadscope-reorder $(ARGS)

coverage:
	$(MAKE) test ARGS="--cov --cov-report=term:skip-covered --cov-report=html:build/coverage $(ARGS)"

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict --explicit-package-bases addons deploy/packaging
	$(BIN)/lint-imports

bench: $(VENV)/.installed-dev
	$(BIN)/python -m bench $(ARGS)

# make dist IMAGE=registry/name:tag [COMPONENTS="install alerts"]
dist: $(VENV)/.installed
	$(BIN)/python -m deploy.packaging --image='$(IMAGE)' --components='$(COMPONENTS)' $(ARGS)

# What the image installs. Pins stay where they can, unless ARGS=--upgrade. Only `addons demo` uses py-rattler.
lock: | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check uv
	$(BIN)/uv pip compile pyproject.toml --output-file requirements.lock --quiet --system-certs \
	  --universal --python-version 3.11 --generate-hashes --no-emit-package py-rattler \
	  --custom-compile-command 'make lock' $(ARGS)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ $(VENV)/.installed

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
	  echo "Python 3.11 or newer is needed, and '$(PYTHON)' is not that. Name another: make PYTHON=python3.12" >&2; \
	  exit 1; }
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || { \
	  echo "'$(PYTHON)' cannot make a virtual environment. On Debian and Ubuntu: sudo apt install python3-venv" >&2; \
	  exit 1; }
	$(PYTHON) -m venv $(VENV)
