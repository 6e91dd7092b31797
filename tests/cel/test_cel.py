"""Our evaluator gives what CEL's own does, and keeps to its limits."""

import random

import pytest

from addons import cel
from addons.renderers.template.variables import VARIABLES
from tests.support import reference

FAILS = "fails"


def ours(text, **inputs):
    try:
        return cel.compiled(text, VARIABLES).evaluate(inputs)
    except cel.Fault:
        return FAILS


def theirs(text):
    return reference.evaluate(text, failure=FAILS)


def expression(chance, type_, depth):
    """It is well typed, though it may fail."""
    if not depth or chance.random() < 0.2:
        return chance.choice(LEAVES[type_])
    form, parts = chance.choice(list(FORMS[type_].items()))
    return f"({form.format(*(expression(chance, each, depth - 1) for each in parts))})"


LEAVES = {
    "i": ["0", "1", "2", "(-3)", "7", "9223372036854775807"],
    "s": ["''", "'a'", "'a,b,,c'", "' Ab '", "','", "'12'", "'aaa'"],
    "b": ["true", "false"],
    "l": ["[]", "['a']", "['b', 'a', '']"],
}
FORMS = {
    "i": {
        **{f"{{}} {sign} {{}}": "ii" for sign in "+-*/%"},
        "size({})": "s",
        "{}.size()": "l",
        "int({})": "s",
        "{}.indexOf({})": "ss",
        "{} ? {} : {}": "bii",
    },
    "s": {
        "{} + {}": "ss",
        "string({})": "i",
        "{}.join({})": "ls",
        "{}.replace({}, {})": "sss",
        "{}.trim()": "s",
        "{}.upperAscii()": "s",
        "{}.substring({})": "si",
        "{}[{}]": "li",
        "{{'a': {}}}[?{}].orValue({})": "sss",
    },
    "b": {
        **{f"{{}} {sign} {{}}": "bb" for sign in ("&&", "||")},
        "!{}": "b",
        "{} < {}": "ii",
        "{} <= {}": "ss",
        "{} == {}": "ll",
        "{} in {}": "sl",
        "{}.contains({})": "ss",
        "{}.startsWith({})": "ss",
        "{}.matches('^a+,?')": "s",
        "{}.exists(x, x == {})": "ls",
        "{}.all(x, size(x) < {})": "li",
    },
    "l": {
        "{} + {}": "ll",
        "{}.split({} + ',')": "ss",
        "{}.map(x, x + {})": "ls",
        "{}.filter(x, x != {})": "ls",
    },
}


@reference.needed
def test_it_agrees_with_cels_own_evaluator():
    chance = random.Random(0)
    texts = [expression(chance, type_, 3) for type_ in LEAVES for _ in range(400)]
    assert [text for text in texts if repr(ours(text)) != repr(theirs(text))] == []
    assert 0.05 < sum(ours(text) == FAILS for text in texts) / len(texts) < 0.5


def test_text_with_a_nul_is_whole():
    assert ours("variables.v + '!'", variables={"v": "a\0b"}) == "a\0b!"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("1 +", "column"),
        ("now()", "unknown function 'now'"),
        ("clutser.spec", "unknown variable 'clutser'"),
        ("'" + "a" * 4096 + "'", "longer than 4,096 characters"),
        ("'aaaaaaaa'" + ".replace('a', 'aaaaaaaa')" * 12, "more than 100,000 steps"),
        ("['aaaa']" + ".map(x, x + x)" * 30, "more than 100,000 steps"),
        ("[0,1,2,3,4,5,6,7,8,9].all(x, " * 8 + "true" + ")" * 8, "more than 100,000 steps"),
        ("[[1]]" + ".map(x, [x, x])" * 30, "more than 100,000 steps"),
        ("['aaaa']" + ".map(x, x + x)" * 19, "more than"),
        ("1.0 / 0.0", "NaN or infinity"),
        ("{1: 2}", "a key that is not a string"),
        ("{}[?'a']", "orValue"),
    ],
)
def test_faults(text, said):
    with pytest.raises(cel.Fault, match=said):
        cel.compiled(text, VARIABLES).evaluate({})
