"""Values that were meant to be filled in for each Cluster, and would be written as typed."""

import re
from collections.abc import Iterator
from typing import Any

from addons.core.problems import FieldPath, Problem
from addons.manifests import templates
from addons.renderers.template.variables import VARIABLES

EXPRESSION = "$cel"

_EXAMPLE = "{$cel: 'cluster.metadata.name'}"
# One of our variables, and a field that it has.
_READS = re.compile(
    r"(?<![\w./-])(?:cluster\.\??(?:metadata|spec)\b|variables[.\[]|"
    + "|".join(rf"{each.name}\.\??(?:{'|'.join(each.fields)})\b" for each in VARIABLES if each.fields)
    + ")"
)
# `$CEL`, `${cel}`, and `$cel:cluster.spec`, which YAML takes for one key.
_MISSPELT_KEY = re.compile(r"\W*?\$[\s{(]*+cel\b", re.IGNORECASE)
# A chart may have such a key, so it is a slip only over an expression of ours.
_LIKELY_KEY = re.compile(r"[\W_]*+cel[\W_]*+|\$\w+", re.IGNORECASE)
# Not a shell's `${CEL:-x}`, nor a Go template's `$cel := 1`.
_IN_TEXT = re.compile(
    rf"""\$[{{(]?cel(?:["']?\s*+(?::(?![-=])|[({{])|[\s=]++{_READS.pattern})""", re.IGNORECASE
)

_ACTION = re.compile(r"\{\{[^{}]*+\}\}|\$[{(][^{}()]*+[})]")
# What other tools call a Cluster's objects. A chart, Prometheus and an agent have none of these.
_FOREIGN = re.compile(
    r"(?<![\w.)])(?:"
    # The Helm add-on provider, and Sveltos
    r"\.(?:Cluster|ControlPlane|InfraCluster|InfrastructureProvider|KubeadmControlPlane)"
    r"""(?:\.|\s+")(?i:metadata|objectmeta|spec|status|name|namespace)\b"""
    r'|\.MgmtResources\b|get(?:Resource|Field)\s+["`]'
    # A ClusterClass's patches, and Rancher's Fleet
    r"|\.builtin\.(?:cluster|controlPlane)\b|\.Cluster(?:Labels|Annotations|Values)\b"
    # Our own variable, in the braces of Jinja or kro
    r"|(?<!\$)\.?cluster\.(?:metadata|spec)\.)"
)
_BARE = re.compile(r"cluster\.(?:metadata|spec)\.\S+")


def mistyped(value: Any, path: FieldPath) -> Iterator[Problem]:
    """Each attempt at an expression that is none."""
    if isinstance(value, str) and _IN_TEXT.search(value):
        cure = """make the whole value one expression, such as {$cel: '"site: " + cluster.metadata.name'}"""
        yield Problem(path, f"has {EXPRESSION} inside text, where it is not evaluated; {cure}")
    elif isinstance(value, list):
        for position, item in enumerate(value):
            yield from mistyped(item, (*path, position))
    elif isinstance(value, dict) and EXPRESSION in value:
        if len(value) > 1:
            yield Problem((*path, EXPRESSION), f"must be the only key of its map; {_cure_for_others(value)}")
    elif isinstance(value, dict):
        for key, inner in value.items():
            if _MISSPELT_KEY.match(key) or (_LIKELY_KEY.fullmatch(key) and _is_ours(inner)):
                yield Problem((*path, key), f"is not evaluated; write exactly {EXPRESSION}, as in {_EXAMPLE}")
            else:
                yield from mistyped(inner, (*path, key))


def _cure_for_others(fields: dict[str, Any]) -> str:
    if None in fields.values():
        return f"YAML cuts an expression at a comma, so put it in quotes, as in {_EXAMPLE}"
    return "set the other keys in another profile, or in the expression"


def _is_ours(value: Any) -> bool:
    return isinstance(value, str) and bool(_READS.search(value))


def foreign(values: Any, path: FieldPath) -> Iterator[Problem]:
    """Each text that asks for a fact of the Cluster in a way that nothing here answers."""
    for at, text in templates.texts(values, path):
        if EXPRESSION in at:
            continue
        if any(map(_FOREIGN.search, _ACTION.findall(text))):
            yield Problem(
                at, f"is another tool's template, which nothing will fill in; write it like {_EXAMPLE}"
            )
        elif _BARE.fullmatch(text) and not _LIKELY_KEY.fullmatch(str(at[-1])):
            yield Problem(at, f"is written as typed; to have it evaluated, write it like {_EXAMPLE}")
