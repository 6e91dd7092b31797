"""Every name that we share with Flux."""

from addons.core.objects import Kind

HELM_RELEASE = Kind("helm.toolkit.fluxcd.io", "HelmRelease", "v2")
HELM_REPOSITORY, HELM_CHART, OCI_REPOSITORY = (
    Kind("source.toolkit.fluxcd.io", name, "v1") for name in ("HelmRepository", "HelmChart", "OCIRepository")
)

CHART_MEDIA_TYPE = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"
# How often Flux looks again at what is well.
INTERVAL = "10m"

# On a source of ours. Several addons may share one, so it has no addon's label.
SOURCE_LABEL = "addons.internal/chart-source"
# On a HelmRelease: the install that it was written for, since its spec does not name the chart.
INSTALL_ANNOTATION = "addons.internal/install"
# On a HelmRelease: it is we who have suspended it.
SUSPENDED_ANNOTATION = "addons.internal/suspended"
# On a HelmRelease: the live revision has no chart, so its release is left as it is.
RELEASED_ANNOTATION = "addons.internal/released"
