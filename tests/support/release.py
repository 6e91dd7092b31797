"""The releases, as testdata/release records them. Later ones may add to the surface, and never drop."""

import base64
import json

import yaml

from addons.core import objects
from tests.support import paths

RECORDINGS = paths.ROOT / "testdata/release"
# The first release, whose surface is recorded too.
FOLDER = RECORDINGS / "9c07913"
SURFACE = yaml.safe_load((FOLDER / "surface.yaml").read_text())
# The `run` that made the recording had these.
INSTALL_FLAG = "--install-packages=kapp-controller.carvel.dev"
RUN_FLAGS = (INSTALL_FLAG, "--tenancy-config", FOLDER / "tenancy.yaml", "--tenancy-without-webhooks")

# These hold users' own data, of any shape.
_OPAQUE = ("value", "old", "new")


def load(pattern, folder=FOLDER):
    """The objects in the recorded files that match."""
    files = sorted(folder.glob(pattern))
    assert files, f"{folder} has no {pattern}"
    return [obj for file in files for obj in yaml.load_all(file.read_text(), yaml.CSafeLoader)]


def restore(api, stored):
    """The server chooses UIDs and generations, and drops status and managers, so those take more steps."""
    uids = {}
    for recorded in stored:
        draft = _with_uids(recorded, uids)
        for field in ("uid", "managedFields", "resourceVersion"):
            del draft["metadata"][field]
        uids[objects.uid(recorded)] = objects.uid(api.create(draft))
        # An annotation may hold the object's own UID. With the old one, it would seem to have been moved.
        obj = _with_uids(recorded, uids)
        if objects.annotations(obj) != objects.annotations(draft):
            api.patch(obj, {"metadata": {"annotations": objects.annotations(obj)}})
        if "status" in obj:
            _restart_generations(obj)
            api.patch_status(obj, obj["status"])
        back = api.patch(obj, {"metadata": objects.pick(obj["metadata"], ["managedFields"])})
        assert _holds(back, obj | {"metadata": {}}), f"{objects.title(obj)} did not come back whole"
        assert [each | {"time": None} for each in back["metadata"]["managedFields"]] == [
            each | {"time": None} for each in obj["metadata"]["managedFields"]
        ]


def _holds(found, recorded):
    """Whether nothing was lost or changed. Today's CRDs may have added defaults."""
    if isinstance(recorded, dict) and isinstance(found, dict):
        return all(key in found and _holds(found[key], each) for key, each in recorded.items())
    if isinstance(recorded, list) and isinstance(found, list):
        return len(found) == len(recorded) and all(map(_holds, found, recorded))
    return found == recorded


def _with_uids(obj, uids):
    text = json.dumps(obj)
    for old, new in uids.items():
        text = text.replace(old, new)
    return json.loads(text)


def _restart_generations(obj):
    """A new object has generation 1, so a status that was up to date must say 1 too."""
    for each in (obj["status"], *obj["status"].get("conditions", ())):
        if "observedGeneration" in each:
            each["observedGeneration"] -= objects.generation(obj) - 1


def everything(api, stored):
    """Every object of a recorded kind, so that one too many shows as well."""
    kinds = {(obj["apiVersion"], obj["kind"]) for obj in stored}
    return {(obj["kind"], *objects.key(obj)): obj for kind in kinds for obj in api.list(*kind)}


def assert_kept(section, name, found):
    """All that surface.yaml lists under that section and name is among what was found."""
    __tracebackhide__ = True
    lost = sorted(set(SURFACE[section][name]) - set(found))
    assert not lost, f"the release had these, under {section}.{name}: {lost}"


def assert_output_kept(name, run):
    """`run("-o", form)` gives a finished command. Both forms must have the release's fields."""
    for form, parse in (("json", json.loads), ("yaml", yaml.safe_load)):
        assert_kept("output", name, fields(parse(run("-o", form).stdout)))


def fields(value, path=""):
    """Each leaf's path and type, as in `.items[].ready bool`."""
    if path.rpartition(".")[2] in _OPAQUE:
        return {f"{path} any"}
    if isinstance(value, dict):
        return {field for key, each in value.items() for field in fields(each, f"{path}.{key}")}
    if isinstance(value, list):
        return {field for each in value for field in fields(each, f"{path}[]")}
    return {f"{path} {'null' if value is None else type(value).__name__}"}


def correct(data):
    """Add to Carvel's values the one key without which the release's upgrades hung."""
    text, strategy = base64.b64decode(data["values.yaml"]), b"deployment:\n  updateStrategy: RollingUpdate\n"
    data["values.yaml"] = base64.b64encode(
        text.replace(b"nodeSelector:", strategy + b"nodeSelector:")
    ).decode()
