"""A folder with a file for each cluster and addon, kept for a version control system to compare.

An index in the folder lists the files that we wrote. No other file is ever changed or removed.
"""

import contextlib
import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from addons.api import wire
from addons.core import content, objects, redaction
from addons.core.objects import SECRET, Object
from addons.core.problems import UserError
from addons.delivery import secrets, sensitive_fields
from addons.manifests import goyaml, portable
from addons.report.render import Rendered

INDEX = ".addons-render"
# In capitals, as no namespace is.
_ERRORS = "ERRORS.txt"
_HEADER = "# `addons render` wrote these files, and removes each when it has gone from the input."
_ABSENT = "state: Absent uninstalls this addon from this cluster.\n"
_NOTICE = "# Credentials are masked, so do not apply this.\n"


def contents(
    report: Rendered, extension: str, text: Callable[[list[Object]], str], *, mask: bool
) -> dict[str, str]:
    """The text of each file, by its path in the folder."""
    found = {_ERRORS: _lines(report.errors)}
    for (addon, cluster), share in report.shares.items():
        stem = f"{cluster.namespace}/{cluster.name}/{addon}"
        # A config may name anything as its Cluster. Its error is then in the common file alone.
        if _is_our_kind_of_name(stem):
            items = share.objects
            if mask:
                items = [_redacted(each, templated=share.templated) for each in items]
            found[f"{stem}.{extension}"] = text(items) if items else ""
            found[f"{stem}.absent.txt"] = _ABSENT if share.absent else ""
            found[f"{stem}.error.txt"] = _lines(share.errors)
            found[f"{stem}.skipped.txt"] = _lines(share.skipped)
    return {name: each for name, each in found.items() if each}


def written(folder: Path) -> set[str]:
    """The files that an earlier run left."""
    try:
        lines = (folder / INDEX).read_text(encoding="utf-8", errors="replace").splitlines()
    except FileNotFoundError:
        return set()
    except OSError as error:
        raise UserError(f"{folder / INDEX}: cannot read: {error.strerror}") from None
    for number, line in enumerate(lines, 1):
        if line not in ("", _HEADER) and not _is_our_kind_of_name(line):
            raise UserError(f"{folder / INDEX}:{number}: is not a file that render writes; remove the line")
    return set(lines) - {"", _HEADER}


def write(folder: Path, files: Mapping[str, str]) -> None:
    earlier = written(folder)
    try:
        _check(folder, files, earlier)
        # First, so that a run that is cut short leaves no file of ours unlisted.
        _put(folder / INDEX, _index(earlier | files.keys()))
        for name, text in files.items():
            _put(folder / name, text)
        for name in earlier - files.keys():
            (folder / name).unlink(missing_ok=True)
            for parent in Path(name).parents[:-1]:
                with contextlib.suppress(OSError):  # It holds other files.
                    (folder / parent).rmdir()
        _put(folder / INDEX, _index(files))
    except OSError as error:
        raise UserError(f"{error.filename or folder}: cannot write: {error.strerror}") from None


def _check(folder: Path, files: Mapping[str, str], earlier: set[str]) -> None:
    root = Path(os.path.realpath(folder))
    for name in sorted({INDEX, *files, *earlier}):
        if Path(os.path.realpath(root / name)) != root / name:
            raise UserError(f"{folder / name}: leads through a symbolic link, so nothing was written")
    for name in sorted(files.keys() - earlier):
        if (path := folder / name).exists() and path.read_bytes() != files[name].encode():
            raise UserError(f"{path}: is not listed in {INDEX}, so nothing was written; move it away")


def _is_our_kind_of_name(name: str) -> bool:
    parts = name.split("/")
    return name == _ERRORS or (len(parts) == 3 and all(map(objects.is_object_name, parts)))


def _put(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def _index(names: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in (_HEADER, *sorted(names)))


def _lines(messages: Iterable[object]) -> str:
    return "".join(f"{redaction.scrub(each)}\n" for each in dict.fromkeys(map(str, messages)))


def _redacted(obj: Object, *, templated: bool) -> Object:
    """Nothing takes a credential's place but the mask: a password could be guessed from a digest."""
    if not SECRET.describes(obj):
        return obj
    texts = {key: secrets.text(obj, key) or "" for key in obj["data"]}
    masked = {
        key: _values(text, templated) if key == wire.VALUES_KEY else redaction.scrub(text)
        for key, text in texts.items()
    }
    return obj | {"data": {key: content.of(text.encode()).encoded for key, text in masked.items()}}


def _values(text: str, templated: bool) -> str:
    """Values that hold no credential keep their bytes."""
    (values,) = sensitive_fields.parsed(text)
    if values is None:
        return _NOTICE
    masked = sensitive_fields.masked(values)
    if masked == values:
        return text
    return _NOTICE + (portable.dump(masked) if templated else goyaml.dump(masked))
