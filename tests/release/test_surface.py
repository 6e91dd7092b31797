"""The release's flags, exit statuses, output, CRD fields and reasons, from outside and with no server."""

import ast
import functools
import re
import tomllib

import pytest
import yaml

from tests.support import cli, fleet, paths, release

FLAGS = release.SURFACE["flags"]
# A command that names this file in its error has accepted its flags and got as far as logging in.
NO_LOGIN = "absent-kubeconfig"
# Flags that cannot go with some of their command's others, so each set gets a run of its own.
APART = (
    ("-A", "--all-namespaces", "--values", "--tenancy-config"),
    ("-f", "--filename"),
)
# The changelog has the upgrade step for these.
STATUS_DEFAULTS = {".status": {}, ".status.observedGeneration": -1}
TANZUS_LEASE = "--leader-elect-id=tanzu-addons-manager-leader-lock"


def addons(*arguments, **options):
    return cli.addons(*arguments, cwd=release.FOLDER, **options)


def words(command, flags, *, joined=False):
    for flag in flags:
        value = FLAGS[command][flag]
        if value is None:
            yield flag
        elif joined:
            yield f"{flag}={value}" if flag.startswith("--") else flag + value
        else:
            yield from (flag, value)


@pytest.mark.parametrize("command", FLAGS)
def test_help_lists_every_flag(command):
    done = addons(command, "-h")
    assert done.returncode == 0
    # Only where a line defines a flag, and not where another flag's text mentions it.
    defined = re.findall(r"^  (-\S.*?)(?:  |$)", done.stdout, re.MULTILINE)
    listed = re.findall(r"(?<![\w-])--?\w[\w-]*", " ".join(defined))
    assert "--help" in listed
    release.assert_kept("flags", command, listed)


@pytest.mark.parametrize("joined", [False, True], ids=["--flag value", "--flag=value"])
@pytest.mark.parametrize("command", ["run", "render", "diff", "status", "explain"])
def test_every_flag_is_accepted(command, joined):
    whole_fleet, files = ([flag for flag in group if flag in FLAGS[command]] for group in APART)
    rest = [flag for flag in FLAGS[command] if flag not in whole_fleet + files]
    operands = {"render": ["stored.yaml"], "explain": ["plain"]}.get(command, [])
    for flags in filter(None, (rest, whole_fleet, files)):
        login = [] if command == "render" else ["--kubeconfig", NO_LOGIN]
        # The changelog's upgrade step.
        step = ["--tenancy-without-webhooks"] if command == "run" and flags is whole_fleet else []
        done = addons(command, *operands, *login, *step, *words(command, flags, joined=joined))
        if command == "render" or (command == "explain" and flags is files):
            assert done.returncode == 0, done.stderr
        else:
            assert (done.returncode, NO_LOGIN in done.stderr) == (1 if command == "run" else 2, True), done


@pytest.mark.parametrize(
    ("suffix", "on"),
    [("", True), ("=true", True), ("=1", True), ("=false", False), ("=F", False), (" false", False)],
)
@pytest.mark.parametrize("switch", ["--leader-elect", "--webhook-allow-cascading-deletion"])
def test_a_switch_takes_a_value_as_in_go(switch, suffix, on):
    # Either, when on, is refused before the login: one for the Lease's name, and one for want of tenancy.
    done = addons("run", *(switch + suffix).split(), TANZUS_LEASE, "--kubeconfig", NO_LOGIN)
    assert (done.returncode, switch in done.stderr, NO_LOGIN in done.stderr) == (1, on, not on), done.stderr


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("", 2),
        ("--help", 0),
        ("--version", 0),
        ("unknown", 2),
        (f"run --kubeconfig {NO_LOGIN} --unknown", 2),
        (f"run --kubeconfig {NO_LOGIN} --sync-period soon", 2),
        (f"run --kubeconfig {NO_LOGIN} --leader-elect=maybe", 2),
        (f"run --kubeconfig {NO_LOGIN} --tenancy-config absent.yaml", 1),
        ("render", 2),
        ("render absent.yaml", 1),
        ("render stored.yaml -o xml", 2),
        ("render stored.yaml -o json --values", 2),
        ("-n fleet -o json render stored.yaml", 0),
        ("explain -f stored.yaml fleet/plain", 0),
        ("explain -f stored.yaml absent", 2),
        ("explain -f absent.yaml plain", 2),
        ("explain -f stored.yaml plain -n fleet -A", 2),
        ("completion bash", 0),
        ("completion zsh", 0),
        ("completion fish", 0),
        ("completion unknown", 2),
    ],
)
def test_exit_status(line, status):
    done = addons(*line.split())
    assert done.returncode == status, done.stderr


def test_render_prints_the_good_pairs_and_exits_1_for_a_bad_one():
    good, bad = fleet.cluster("good"), fleet.cluster("bad", cidr=None)
    text = yaml.safe_dump_all([good, bad, fleet.config_for(good), fleet.config_for(bad)])
    done = addons("render", "-", stdin=text)
    names = [obj["metadata"]["name"] for obj in yaml.safe_load_all(done.stdout)]
    assert (done.returncode, names) == (1, ["good-kapp-controller-data-values"])


def test_render_gives_what_the_release_stored():
    def payloads(objects):
        return {obj["metadata"]["name"]: obj.get("data") or obj["spec"] for obj in objects}

    stored = payloads(
        obj
        for obj in release.load("stored.yaml")
        if obj["kind"] in ("Secret", "PackageInstall")
        and fleet.OUR_LABEL in obj["metadata"].get("labels", {})
    )
    del stored["paused-kapp-controller-data-values"]
    release.correct(stored["carvel-kapp-controller-data-values"])
    as_yaml, as_json = (
        addons("render", "stored.yaml", release.INSTALL_FLAG, "-o", form).stdout for form in ("yaml", "json")
    )
    listed = yaml.safe_load(as_json)
    assert list(yaml.safe_load_all(as_yaml)) == listed["items"]
    assert payloads(listed["items"]) == stored
    release.assert_kept("output", "render", release.fields(listed))


def test_the_kubectl_plugin_is_installed():
    scripts = tomllib.loads((paths.ROOT / "pyproject.toml").read_text())["project"]["scripts"]
    assert {"addons", "kubectl-addons", "kubectl_complete-addons"} <= scripts.keys()


def schemas(schema, path=""):
    yield path, schema
    for name, each in schema.get("properties", {}).items():
        yield from schemas(each, f"{path}.{name}")
    for keyword in ("items", "additionalProperties"):
        if isinstance(schema.get(keyword), dict):
            yield from schemas(schema[keyword], f"{path}[]")


@pytest.mark.parametrize("crd", release.load("crds/*.yaml"), ids=lambda crd: crd["spec"]["names"]["plural"])
def test_a_crd_keeps_its_names_and_fields(crd):
    shipped = [yaml.safe_load(file.read_text()) for file in paths.CRDS.glob("*.yaml")]
    [today] = [each["spec"] for each in shipped if each["metadata"]["name"] == crd["metadata"]["name"]]
    released = crd["spec"]
    assert (today["scope"], today["names"]["kind"]) == (released["scope"], released["names"]["kind"])
    assert set(released["names"].get("shortNames", ())) <= set(today["names"].get("shortNames", ()))
    served = {version["name"]: version for version in today["versions"] if version["served"]}
    for version in released["versions"]:
        assert version["subresources"].keys() <= served[version["name"]]["subresources"].keys()
        fields = dict(schemas(served[version["name"]]["schema"]["openAPIV3Schema"]))
        for path, old in schemas(version["schema"]["openAPIV3Schema"]):
            assert path in fields
            new = fields[path]
            assert new.get("type") == old.get("type"), path
            assert new.get("default") == STATUS_DEFAULTS.get(path, old.get("default")), path
            assert set(new.get("required", ())) <= set(old.get("required", ())), path
            if "enum" in new:
                assert "enum" in old and set(old["enum"]) <= set(new["enum"]), path


@functools.cache
def string_constants():
    trees = (ast.parse(file.read_text()) for file in (paths.ROOT / "addons").rglob("*.py"))
    return {node.value for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant)}


@pytest.mark.parametrize("page", release.SURFACE["reasons"])
def test_every_reason_is_in_the_source_and_on_its_page(page):
    release.assert_kept("reasons", page, string_constants())
    release.assert_kept("reasons", page, re.findall(r"`(\w+)`", (paths.ROOT / "docs" / page).read_text()))
