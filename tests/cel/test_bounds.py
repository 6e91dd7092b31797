"""Whatever its arguments, a function takes memory and time only as it pays, and its errors quote none."""

import contextlib
import random
import sys
import tracemalloc

import pytest

from addons import cel

VARIABLES = (cel.Variable("a"), cel.Variable("b"))
STEPS = 2000
OF_TEXT = [
    *(f"{name}(a)" for name in ("yaml.decode", "json.decode", "url", "ip", "cidr", "semver", "sha256")),
    *("url('/?' + a).getQuery()", "semver(a, true)", "a.find('.+')", "'a'.find(a)", "a.format([b, b, b])"),
    "cidr('::/0').containsIP(a)",
]
OF_VALUES = [
    *("yaml.encode(a)", "json.encode(a)", "'%s'.format([a])", "'%x%.100f'.format([a, b])", "a.merge(b)"),
    *("a.sort()", "a.distinct()", "a.transformList(k, v, b)", "a.transformMap(k, v, b)"),
]


def laughs(levels):
    lines = (f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(levels))
    return "a0: &a0 x\n" + "".join(lines)


def large_text(chance):
    count = chance.choice([30, 300, 3000, 300_000])
    few = min(count, 1000)
    return chance.choice(
        [
            chance.choice(["[", '{"a":', "- ", "%.100f", "%s", "é", "a=&", "\\'", "9", "\0"]) * count,
            "[" + chance.choice(["[],", "{},", "1,", "a:,"]) * count + "0]",
            f"a: &a {{{','.join(map(str, range(few // 10)))}}}\nb: [{'{<<: *a},' * few}]",
            f"%TAG ! {'t' * count}\n---\n[{'!a b,' * few}]",
            "%.999999999f",
            laughs(30),
        ]
    )


def large_value(chance):
    leaf = chance.choice([1e308, 7, "\0" * 3000, "a\n" * 3000, "é" * 300_000, {}])
    value = chance.choice(
        [leaf, [leaf] * 50_000, dict.fromkeys(map(str, range(chance.choice([9, 9000]))), leaf)]
    )
    width = chance.choice([1, 2])
    for _ in range(chance.choice([0, 0, 40, 95, 2000])):
        value = [value] * width
    return value


def test_memory_and_work_stay_in_proportion_to_the_budget():
    chance, exhausted = random.Random(0), set()
    for form in OF_TEXT + OF_VALUES:
        # Its type is dropped, so that only the function pays, and not the copy of its result.
        expression = cel.compiled(f"type({form}) == int", VARIABLES)
        with contextlib.suppress(cel.Fault):
            expression.evaluate({"a": "1.0.0", "b": ""})  # Imports
        for _ in range(25):
            inputs = {"a": (large_text if form in OF_TEXT else large_value)(chance), "b": large_value(chance)}
            calls = []
            tracemalloc.start()
            sys.setprofile(lambda *_, note=calls.append: note(None))
            try:
                expression.evaluate(inputs, cel.Meter(STEPS))
            except cel.Exhausted:
                exhausted.add(form)
            except cel.Fault:
                pass
            finally:
                sys.setprofile(None)
                peak = tracemalloc.get_traced_memory()[1]
                tracemalloc.stop()
            assert peak < STEPS * 600, form
            assert len(calls) < STEPS * 40, form
    assert len(exhausted) >= len(OF_TEXT + OF_VALUES) - 1


def test_aliases_pay_for_what_they_repeat():
    with pytest.raises(cel.Exhausted):
        cel.compiled("size(yaml.decode(a))", VARIABLES).evaluate({"a": laughs(8)})


@pytest.mark.parametrize("call", ["yaml.decode(a)", "json.decode(a)", "yaml.encode(b)", "'%s'.format([b])"])
def test_the_deepest_value_in_the_deepest_expression_fits_the_stack(call):
    text = '{"a":' * 100 + "1" + "}" * 100
    inputs = {"a": text, "b": cel.compiled("json.decode(a)", VARIABLES).evaluate({"a": text})}
    chain = f"optional.of({call})" + ".or(optional.none())" * 94 + ".hasValue()"
    assert cel.compiled(chain, VARIABLES).evaluate(inputs) is True


def test_no_error_quotes_an_input():
    chance, said = random.Random(0), set()
    pieces = [*"%*&![]{}:,\"'\\\n/@.-#|( ", "!!int ", "<<: ", "http://", "\ud800", *["QZ", "7391"] * 6]
    for form in OF_TEXT + OF_VALUES:
        for _ in range(200):
            text = "".join(chance.choices(pieces, k=chance.randint(1, 6)))
            other = chance.choice([text, [text, 7391], {text: [text]}])
            try:
                cel.compiled(form, VARIABLES).evaluate({"a": text if form in OF_TEXT else other, "b": other})
            except cel.Fault as fault:
                said.add(str(fault))
    assert len(said) > 40
    assert [each for each in said if "QZ" in each or "7391" in each] == []
