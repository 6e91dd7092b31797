"""Whatever the server sends is decoded, and an object that cannot be used fails alone."""

import marshal

import pytest

from addons.core import limits, objects, plan
from addons.core.controller import Controller
from addons.core.objects import CONFIG_MAP, Key
from addons.core.plan import Done, Plan
from addons.core.problems import Unusable
from addons.core.snapshot import Snapshot
from addons.core.views import View
from addons.runtime import decoding


@pytest.mark.parametrize("depth", [99, 100, 199, 200, 253, 254, 260, 1100, 9990])
@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"]\\"":', "}")])
def test_any_depth_is_decoded_and_what_was_cut_cannot_be_written(depth, opening, closing):
    text = f'{{"kind":"X","deep":{opening * depth}"}}"{closing * depth},"metadata":{{"name":"[x"}}}}'
    obj = decoding.decode(text.encode())
    assert (objects.name(obj), marshal.loads(marshal.dumps(obj))) == ("[x", obj)
    assert plan.patch(View(CONFIG_MAP), obj, obj | {"other": 1})
    if depth < 100:
        assert plan.create(View(CONFIG_MAP), obj)
    else:
        with pytest.raises(Unusable, match=r"X \[x: deep.*: is nested more than 100 levels deep"):
            plan.create(View(CONFIG_MAP), obj)


@pytest.mark.parametrize("number", ["1e999", "-" + "9" * 5000], ids=["exponent", "digits"])
def test_a_huge_number_spoils_only_its_own_field(number):
    obj = decoding.decode(f'{{"a":{number},"b":9223372036854775807}}'.encode())
    assert obj["b"] == 2**63 - 1
    assert list(map(str, limits.excesses(obj))) == ["a: is a number too large for 64 bits"]


def test_broken_text_is_read_as_go_reads_it():
    assert decoding.decode(b'["\\ud800x","\\ud83d\\ude00\xff","\\\\ud800"]') == [
        "\ufffdx",
        "😀\ufffd",
        "\\ud800",
    ]


@pytest.mark.parametrize("data", [b"", b"<html>", b"[" * 5000, b"]" * 5000 + b"[" * 5000], ids=len)
def test_what_is_not_json_is_refused(data):
    with pytest.raises(ValueError, match=r"Expecting|brackets"):
        decoding.decode(data)


def by_colour(obj):
    return [obj["data"]["colour"]]


class Painter(Controller):
    name = "painter"
    view = View(CONFIG_MAP, lambda obj: objects.trim(obj) | {"data": obj["data"]}, indexes=(by_colour,))

    def reconcile(self, obj, reader):
        return Plan(result=obj["data"]["colour"].upper())


def paint(name, **fields):
    return objects.new(CONFIG_MAP, Key("n", name)) | fields


@pytest.mark.parametrize("odd", [{}, {"data": {"colour": []}}], ids=["keep", "index"])
def test_an_object_that_a_view_cannot_read_fails_alone_and_does_not_look_deleted(odd):
    red, view, key = {"colour": "red"}, Painter.view, Key("n", "odd")
    snapshot = Snapshot([paint("odd", data=red), paint("plain", data=red)])
    snapshot.store(view)
    snapshot.put(paint("odd", **odd))
    found = snapshot.find(view, by_colour, "red")
    assert list(map(objects.name, found)) == ["odd", "plain"]
    for read in (lambda: snapshot.get(view, key), lambda: objects.dig(found[0], "data")):
        with pytest.raises(Unusable, match="ConfigMap n/odd: cannot be read"):
            read()
    assert "cannot be read" in str(snapshot.step(Painter(), key).plan.outcome.cause)
    assert snapshot.step(Painter(), Key("n", "plain")).plan.outcome == Done()

    snapshot.put(paint("odd", data={"colour": "blue"}))
    assert snapshot.step(Painter(), key).plan.result == "BLUE"
    assert list(map(objects.name, snapshot.find(view, by_colour, "red"))) == ["plain"]


def test_a_reconcile_that_raises_stops_no_command():
    step = Snapshot([paint("odd", data={"colour": 1})]).step(Painter(), Key("n", "odd"))
    assert str(step.plan.outcome.cause).startswith("ConfigMap n/odd: cannot be planned")
