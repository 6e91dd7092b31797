"""Every name that we share with kapp-controller."""

from addons.core.objects import Kind

PACKAGE_INSTALL = Kind("packaging.carvel.dev", "PackageInstall", "v1alpha1")
APP = Kind("kappctrl.k14s.io", "App", "v1alpha1")

# Both are named `<cluster>-<addon>-addon`.
PART = "addon"

OVERLAY_ANNOTATION = "ext.packaging.carvel.dev/ytt-paths-from-secret-name.0"
DOWNGRADABLE_ANNOTATION = "packaging.carvel.dev/downgradable"
VERSION_ANNOTATION = "packaging.carvel.dev/package-version"
PACKAGE_ANNOTATION = "packaging.carvel.dev/package-ref-name"
# On an App: its PackageInstall passes nothing on to it.
MANUAL_ANNOTATION = "ext.packaging.carvel.dev/manually-controlled"
# The fields that stop a PackageInstall, and its App.
STOPS = ("paused", "canceled")
# On a PackageInstall: it is we who have canceled it.
CANCELED_ANNOTATION = "addons.internal/canceled"
# On a PackageInstall that is pinned to one version: the range that its revision asks for.
RANGE_ANNOTATION = "addons.internal/version-range"
