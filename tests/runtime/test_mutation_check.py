"""Which differences between a write and the server's answer count."""

import pytest

from addons.core.objects import SECRET, Key, new, trim, with_metadata
from addons.core.plan import Verb, Write
from addons.core.views import View
from addons.runtime import mutation_check

WHOLE = View(SECRET, lambda obj: obj)
A = [("spec", "a")]


@pytest.mark.parametrize(
    ("before", "wanted", "stored", "changed", "untouched"),
    [
        ({}, {"a": 1}, {"a": 1, "b": 2}, [], []),
        ({}, {"a": 1}, {"a": 2}, A, []),
        ({}, {"a": False}, {}, A, []),
        ({}, {"a": {}}, {}, [], []),
        ({"a": 1}, {}, {}, [], []),
        ({"a": 1}, {}, {"a": 1}, A, []),
        ({"a": {"b": 1}}, {}, {"a": {"c": 1}}, [], []),
        ({"a": 1}, {"a": 1, "b": 2}, {"a": 3, "b": 2}, [], A),
        ({"a": [1]}, {"a": [2]}, {"a": [3, 2]}, [], []),
        ({"a": [1]}, {"a": [2]}, {"a": [1, 2]}, A, []),
        ({"a": [1]}, {"a": [1, 2]}, {"a": [1]}, A, []),
        ({"a": [{"b": 1, "c": 2}]}, {"a": [{"b": 1}]}, {"a": [{"b": 1, "c": 2}]}, [], []),
    ],
)
def test_compare(before, wanted, stored, changed, untouched):
    before, wanted, stored = (
        new(SECRET, Key("a", "b")) | {"spec": each} for each in (before, wanted, stored)
    )
    assert mutation_check.compare(Write(Verb.PATCH, WHOLE, before, wanted), stored) == (changed, untouched)


def test_a_field_that_the_view_derives_is_not_the_servers():
    def keep(obj):
        return trim(obj, "labels") | ({"size": len(obj["data"])} if "data" in obj else {})

    stored = new(SECRET, Key("a", "b")) | {"data": {"theirs": ""}}
    after = with_metadata(keep(stored), labels={"a": "1"})
    write = Write(Verb.PATCH, View(SECRET, keep), keep(stored), after)
    assert mutation_check.compare(write, with_metadata(stored, labels={"a": "1"})) == ([], [])


@pytest.mark.parametrize("field", ["labels", "annotations"])
def test_a_webhook_may_add_a_tag_again_but_not_change_one(field):
    before, wanted, stored = (
        with_metadata(new(SECRET, Key("a", "b")), **{field: each})
        for each in ({"ours": "1", "its": "1"}, {"ours": "2"}, {"ours": "3", "its": "1"})
    )
    write = Write(Verb.PATCH, WHOLE, before, wanted)
    assert mutation_check.compare(write, stored) == ([("metadata", field, "ours")], [])
