"""Where things are, relative to the checkout."""

import pathlib

ROOT = pathlib.Path(__file__).resolve().parents[2]
CRDS = ROOT / "crds"
DEPLOY = ROOT / "deploy"
# Other projects' CRDs are not ours to ship, so they are used only where someone has put them here.
REAL_CRDS = ROOT.parent / "shared" / "crds"

_REAL_PACKAGE_INSTALL = REAL_CRDS / "packaging.carvel.dev_packageinstalls.yaml"
PACKAGE_INSTALL_CRD = (
    _REAL_PACKAGE_INSTALL if REAL_CRDS.is_dir() else ROOT / "testdata/packageinstall-crd.yaml"
)
