"""What `render --strict` refuses, beyond the warnings."""

from collections.abc import Iterator

from addons.core import objects, problems
from addons.core.objects import CLUSTER
from addons.core.problems import Finding
from addons.manifests import templates
from addons.preview.forecast import Forecast
from addons.preview.inputs import Inputs


def findings(inputs: Inputs, foreseen: Forecast) -> Iterator[Finding]:
    yield from _unconfigured(inputs, foreseen)
    yield from _variables(inputs, foreseen)


def _unconfigured(inputs: Inputs, foreseen: Forecast) -> Iterator[Finding]:
    configured = {each.cluster for each in foreseen.outlooks if each.failure}
    configured |= {each.cluster for each in foreseen.configs}
    configured |= {objects.key(each.obj) for _, each in foreseen.awaiting_resume()}
    configured |= {cluster for _, cluster, _ in inputs.rejected_configs()}
    for key in sorted(foreseen.clusters - configured):
        cluster = inputs.entries[CLUSTER.name, key].stored
        yield problems.finding(cluster, (), "has no config, and no profile selects it")


def _variables(inputs: Inputs, foreseen: Forecast) -> Iterator[Finding]:
    for (_, key), entry in inputs.entries.items():
        # Values and a Cluster's other fields may hold scripts, whose variables are meant to stay.
        if entry.model and entry.model.is_optional:
            read = [objects.dig(entry.stored, "spec", "template", each) for each in ("sources", "install")]
        elif entry.model:
            read = [entry.stored["spec"]]
        elif entry.kind == CLUSTER:
            narrow = (each.views.clusters for each in inputs.models if not each.is_optional)
            read = [foreseen.snapshot.get(view, key) for view in narrow]
        else:
            continue
        causes = {text: cause for _, text in templates.texts(read) if (cause := templates.unfilled(text))}
        for path, text in templates.texts(entry.stored) if causes else ():
            if text in causes:
                yield problems.finding(entry.stored, path, causes[text])
