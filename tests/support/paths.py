"""Where things are, relative to the checkout."""

import pathlib

from addons.sandbox import controlplane, flux

ROOT = pathlib.Path(__file__).resolve().parents[2]
CRDS = ROOT / "crds"
DEPLOY = ROOT / "deploy"
# Other projects' CRDs are not ours to ship. Where nobody has put them here, small ones of ours stand in.
REAL_CRDS = ROOT.parent / "shared" / "crds"
STAND_IN_CRDS = ROOT / "testdata" / "crds"


def their_crd(name, stand_in=None):
    """The file of another project's CRD: the real one, or else its stand-in."""
    real = REAL_CRDS / f"{name}.yaml"
    return real if real.exists() else stand_in or STAND_IN_CRDS / real.name


CLUSTER_CRD = their_crd("cluster.x-k8s.io_clusters", controlplane.CLUSTER_CRD)
CARVEL_CRDS = [their_crd("packaging.carvel.dev_packageinstalls"), their_crd("kappctrl.k14s.io_apps")]
FLUX_CRDS = [their_crd(file.stem, file) for file in sorted(flux.CRDS.iterdir())]
THEIR_CRDS = [
    CLUSTER_CRD,
    *FLUX_CRDS,
    *(their_crd(file.stem) for file in sorted(STAND_IN_CRDS.glob("*.yaml"))),
]
