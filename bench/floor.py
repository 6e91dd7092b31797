"""The floor: the least that any client must do to take the objects from one state to another.

A state maps each unit of work, such as a cluster, to a tuple of its objects, with None for one that is
absent. The wanted state is read back from what the controller wrote, so both write the same content.
"""

import itertools
import time
from typing import NamedTuple

from addons.core import jsontext, objects
from bench import client, report, timing

_CONCURRENCIES = (4, 8, 16, 32, 64)
_SAMPLE_WRITES = 500
_SET_BY_SERVER = ("uid", "resourceVersion", "creationTimestamp", "managedFields")


class Pace(NamedTuple):
    """The controller's role allows patches and no updates, so the choice is between kinds of patch."""

    concurrency: int = 16
    patch: str = client.JSON_PATCH


def measure(stage, resources, current, wanted, pace):
    jobs = _jobs(stage.api, current, wanted, pace.patch)
    stopwatch = timing.Stopwatch(stage, resources)
    before = time.process_time()
    stage.bare.run(jobs, pace.concurrency)
    return stopwatch.stop(time.process_time() - before)


def restore(stage, current, wanted):
    """The same change, untimed and as the administrator."""
    stage.admin.run(_jobs(stage.api, current, wanted, client.JSON_PATCH))


def best_pace(stage, current, wanted, writes_each):
    """Try several, each on a sample of its own. The fleet needs a reset afterwards."""
    units, rates = list(wanted), {}
    size = max(1, min(_SAMPLE_WRITES // writes_each, len(units) // (len(_CONCURRENCIES) + 1)))

    def attempt(pace):
        if sample := {unit: current[unit] for unit in units[len(rates) * size :][:size]}:
            jobs = _jobs(stage.api, sample, wanted, pace.patch)
            started = time.perf_counter()
            stage.bare.run(jobs, pace.concurrency)
            rates[pace] = sum(map(len, jobs)) / (time.perf_counter() - started)

    # Concurrency beyond the sample's size changes nothing.
    for concurrency in [each for each in _CONCURRENCIES if each <= size] or _CONCURRENCIES[:1]:
        attempt(Pace(concurrency))
    attempt(max(rates, key=rates.get)._replace(patch=client.MERGE_PATCH))
    tried = (f"{rate:.0f} at {pace.concurrency} ({pace.patch.split('/')[1]})" for pace, rate in rates.items())
    report.progress(f"the floor's writes a second: {', '.join(tried)}")
    return max(rates, key=rates.get)


def _jobs(api, current, wanted, patch):
    jobs = []
    for unit, objs in current.items():
        calls = (_calls(api, old, new, patch) for old, new in zip(objs, wanted[unit], strict=True))
        # A status speaks of the other writes, so it follows them.
        jobs.append(sorted(itertools.chain(*calls), key=lambda call: "/status?" in call.path))
    return jobs


def _calls(api, old, new, patch):
    if old is None and new is None:
        return
    if new is None:
        yield client.Call("DELETE", api.path(old))
        return
    if old is None:
        metadata = {field: value for field, value in new["metadata"].items() if field not in _SET_BY_SERVER}
        old = {field: value for field, value in new.items() if field != "status"} | {"metadata": metadata}
        call = client.create(api, old)
        yield call._replace(path=call.path + _as_manager_of(new))
    generation = old["metadata"].get("generation", 1)
    if changes := _difference(*(objects.pick(obj, ("spec", "data")) for obj in (old, new))):
        generation += 1
        yield _patch(api.path(old) + _as_manager_of(new), old, changes, patch)
    status = new.get("status")
    if objects.dig(status, "conditions"):
        status = _observing(status, generation)
    if changes := _difference({"status": old.get("status")}, {"status": status}):
        yield _patch(f"{api.path(old)}/status{_as_manager_of(new, 'status')}", old, changes, patch)


def _as_manager_of(obj, subresource=None):
    """Another manager's name would lengthen the managed fields, and so slow every later write."""
    entries = obj["metadata"].get("managedFields", ())
    managers = (entry["manager"] for entry in entries if entry.get("subresource") == subresource)
    return f"?fieldManager={next(managers, 'bench')}"


def _observing(status, generation):
    seen = {"observedGeneration": generation}
    return status | seen | {"conditions": [condition | seen for condition in status["conditions"]]}


def _difference(old, new):
    """As a merge patch."""
    changes = {}
    for field in sorted(old.keys() | new.keys()):
        was, now = old.get(field), new.get(field)
        if was != now:
            changes[field] = _difference(was, now) if isinstance(was, dict) and isinstance(now, dict) else now
    return changes


def _patch(path, old, changes, patch):
    if patch == client.MERGE_PATCH:
        return client.merge(path, changes)
    return client.Call("PATCH", path, jsontext.dumps(list(_operations(old, changes))), patch)


def _operations(old, changes, pointer=""):
    for field, value in changes.items():
        path = f"{pointer}/{field.replace('~', '~0').replace('/', '~1')}"
        if value is None:
            yield {"op": "remove", "path": path}
        elif isinstance(value, dict) and field in old:
            yield from _operations(old[field], value, path)
        else:
            yield {"op": "add", "path": path, "value": value}
