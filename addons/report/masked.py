"""Digests of what a report does not show of a change, to tell apart changes that look alike."""

import hashlib
from collections.abc import Iterable
from typing import Any

from addons.api import wire
from addons.core import objects, problems, redaction
from addons.core.objects import SECRET, Object
from addons.delivery import secrets, sensitive_fields
from addons.preview.forecast import Outlook
from addons.report.changes import ObjectChange
from addons.sources import certificates

# The old and the new side's, by object and field. A password can be guessed from one, so none is printed.
Digests = dict[tuple[str, str], tuple[str, str]]


def digests(outlooks: Iterable[Outlook], described: Iterable[ObjectChange]) -> Digests:
    writes = {objects.title(write.target): write for each in outlooks for write in each.step.plan.writes}
    found = {}
    for change in described:
        if (write := writes.get(change.object)) and (fields := change.values + change.metadata):
            before, after = _fields(write.before), _fields(write.after)
            for each in fields:
                sides = _digest(each.old, before.get(each.field)), _digest(each.new, after.get(each.field))
                if any(sides):
                    found[change.object, each.field] = sides
    return found


def _fields(obj: Object | None) -> dict[str, Any]:
    """Under the names that changes give them."""
    trees, unparsed = [objects.pick(obj, ("metadata", "spec"))] if obj else [], {}
    for key in (wire.VALUES_KEY, wire.OVERLAY_KEY) if obj and SECRET.describes(obj) else ():
        if text := secrets.text(obj, key):
            if (parsed := sensitive_fields.parsed(text)[0]) is not None:
                trees.append(parsed)
            else:
                unparsed[key] = text
    leaves = (leaf for tree in trees for leaf in objects.leaves(tree))
    return {redaction.scrub(problems.field_name(path)): value for path, value in leaves} | unparsed


def _digest(shown: Any, value: Any) -> str:
    if value is None:
        return ""
    if isinstance(shown, list) and isinstance(value, str | bytes):
        # A bundle shows as its certificates, so only what lies around them is hidden.
        rest = value.encode() if isinstance(value, str) else value
        for certificate in certificates.parse(value).certificates:
            block = certificate.pem.encode()
            rest = rest.replace(block, b"").replace(block.rstrip(), b"\0")
        value = rest
    elif shown is not None and redaction.MASK not in str(shown):
        return ""
    return hashlib.sha256(repr(value).encode()).hexdigest()
