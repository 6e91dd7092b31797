"""`python -m addons`."""

import sys

from addons.cli import main

sys.exit(main.script())
