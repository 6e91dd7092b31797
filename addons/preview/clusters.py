"""What only a Cluster's manifest shows: its misspelt fields, and where a variable stands in it."""

from collections.abc import Iterator
from typing import Any

from addons.core import objects, spelling
from addons.core.objects import Object
from addons.core.problems import FieldPath, Problem
from addons.sources import topology

# The fields that we read. Others are Cluster API's, and a newer version may add any.
_READ: Object = {
    "spec": {
        "paused": {},
        "clusterNetwork": {"services": {"cidrBlocks": {}}},
        "topology": {"variables": {"name": {}, "value": {}}},
    }
}


def slips(cluster: Object) -> Iterator[Problem]:
    yield from _slips(cluster, _READ, ())
    for index, variable in _variables(cluster):
        name = str(variable.get("name"))
        if name in topology.FIELDS:
            yield from _slips(variable.get("value"), topology.FIELDS[name], (*topology.PATH, index, "value"))
        elif hint := spelling.misspelt(name, topology.FIELDS):
            yield Problem((*topology.PATH, index, "name"), f"{name} is not read{hint}")


def _slips(value: Any, read: Object, path: FieldPath) -> Iterator[Problem]:
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _slips(item, read, (*path, index))
    elif isinstance(value, dict) and read:
        parents = {child: parent for parent, children in read.items() for child in children}
        for field, item in value.items():
            if field in read:
                yield from _slips(item, read[field], (*path, field))
            elif hint := spelling.misspelt(field, read):
                yield Problem((*path, field), f"is not read{hint}")
            elif field in parents and isinstance(item, dict | list):
                yield Problem((*path, field), f"is not read; indent it under {parents[field]}")


def path_in_manifest(obj: Object, path: FieldPath) -> FieldPath:
    """Messages call a variable by its name, and the file has it at a place in a list."""
    depth = len(topology.PATH)
    if path[:depth] == topology.PATH and len(path) > depth:
        for index, variable in _variables(obj):
            if variable.get("name") == path[depth]:
                return (*topology.PATH, index, "value", *path[depth + 1 :])
    return path


def _variables(cluster: Object) -> list[tuple[int, Object]]:
    found = objects.dig(cluster, *topology.PATH)
    return [
        (n, each) for n, each in enumerate(found if isinstance(found, list) else ()) if isinstance(each, dict)
    ]
