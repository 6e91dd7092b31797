"""A snapshot that also does what tenancy asks of the API server: access reviews and applies."""

from addons.core import objects
from addons.core.plan import Verb
from addons.core.reader import Access
from addons.core.snapshot import Snapshot
from addons.tenancy import addon, config

_MOST_PASSES = 10


def parse(text):
    return config.parse(text.encode(), "config.yaml")


class World(Snapshot):
    permitted = True

    def answer(self, query):
        return self.permitted if isinstance(query, Access) else super().answer(query)

    def play(self, writes):
        for write in writes:
            if write.verb is Verb.APPLY:
                self.put(_applied(self.whole(write.view.kind, objects.key(write.target)), write.target))
            else:
                super().play([write])

    def settle(self, config_text):
        """Run every controller until a pass writes nothing. Returns the writes, and the Events that stand."""
        controllers, made = addon.controllers(parse(config_text)), []
        for _ in range(_MOST_PASSES):
            before, events = len(made), []
            for controller in controllers:
                for key in sorted(set(controller.keys(self))):
                    if step := self.step(controller, key):
                        self.play(step.plan.writes)
                        made += (f"{write.verb} {objects.key(write.target)}" for write in step.plan.writes)
                        events += (f"{event.reason} {objects.key(event.about)}" for event in step.plan.events)
            if len(made) == before:
                return made, events
        raise AssertionError(f"the writes never end: {made}")


def with_applied(obj, **keys):
    """The object, with a record that Accurate's manager has applied these `labels` and `annotations`."""
    fields = {f"f:{field}": {f"f:{key}": {} for key in each} for field, each in keys.items()}
    record = {"manager": "accurate-controller", "operation": "Apply", "fieldsV1": {"f:metadata": fields}}
    return objects.with_metadata(obj, managedFields=[record])


def _applied(current, sent):
    wanted = {field: sent["metadata"].get(field, {}) for field in ("labels", "annotations")}
    (record,) = current["metadata"].get("managedFields", [{}])
    for field, entries in wanted.items():
        earlier = objects.dig(record, "fieldsV1", "f:metadata", f"f:{field}") or {}
        kept = {k: v for k, v in current["metadata"].get(field, {}).items() if f"f:{k}" not in earlier}
        current = objects.with_metadata(current, **{field: kept | entries})
    return with_applied(current, **wanted)
