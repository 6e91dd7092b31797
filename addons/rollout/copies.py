"""Whether tenancy has yet to bring some member's namespace a copy, or a label."""

from collections.abc import Iterable, Iterator, Sequence

from addons.core import objects
from addons.core.controller import Controller
from addons.core.objects import CONFIG_MAP, NAMESPACE, SECRET
from addons.core.reader import Reader
from addons.rollout import views
from addons.rollout.members import Member
from addons.tenancy import tree


def relevant(controllers: Iterable[Controller]) -> list[Controller]:
    return [each for each in controllers if each.view.kind in (SECRET, CONFIG_MAP, NAMESPACE)]


def awaiting(copiers: Sequence[Controller], rollout: str, addon: str, reader: Reader) -> Iterator[Member]:
    """With their queues empty, only what they have failed to write can still be on its way."""
    failing = [key for each in copiers for key in reader.backlog(each.name).failing]
    for entry in views.MEMBERS.group(reader, rollout, lambda entry: entry) if failing else ():
        namespace = tree.cached(entry.member.cluster.namespace, reader)
        if entry.addon != addon or not namespace:
            continue
        above = {
            objects.name(each) for each in tree.lineage(namespace, lambda name: tree.cached(name, reader))
        }
        for key in failing:
            is_its_copy = key.namespace in above and key.name in entry.references
            is_its_namespace = not key.namespace and key.name in above
            if is_its_copy or is_its_namespace:
                yield entry.member._replace(note=f"tenancy has not brought {key} up to date")
                break
