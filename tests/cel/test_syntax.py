"""Our parser reads what CEL's own does, and says where and why it cannot."""

import random

import pytest

from addons import cel
from tests.support import reference

FAILS = "fails"


def ours(text):
    try:
        return cel.compiled(text, ()).evaluate({})
    except cel.Fault:
        return FAILS


def theirs(text):
    return reference.evaluate(text, failure=FAILS)


MEANINGS = [
    ("1 + 2 * 3 - 8 / 2 % 3", 6),
    ("true || false && false", True),
    ("1 < 2 == true in [true]", True),
    ("false ? 1 : false ? 2 : 3", 3),
    ("[-9223372036854775808, 0x1F, 007, - 1, --1, 1-1]", [-(2**63), 31, 7, -1, 1, 0]),
    ("[1.5, .5, 1e3, -2E-1]", [1.5, 0.5, 1000.0, -0.2]),
    (r"'\x41\101\u00e9\U0001F600\n\'\\'", "AAé😀\n'\\"),
    (r"r'\d+' + R'\n'", r"\d+\n"),
    ('"""a\r\n"b"c"""', 'a\n"b"c'),
    (r"size(b'é\xff') + size(br'\x')", 5),
    ("1 // one\n+ 2", 3),
    ("[[1, 2,], {'a': 1,}]", [[1, 2], {"a": 1}]),
    ("[?optional.none(), ?optional.of(1), 2]", [1, 2]),
    ("{?'a': {}.?b, ?'c': {'d': 1}[?'d']}", {"c": 1}),
    ("{'a-b': {'if': 1}}.`a-b`.if", 1),
    ("[has({'a': 1}.a), has({'a': 1}.b)]", [True, False]),
    ("[1, 2, 3].map(x, x > 1, x * 2)", [4, 6]),
    ("[[1, 2].exists_one(x, x > 1), [2, 2].exists_one(x, x > 1)]", [True, False]),
    ("[{'a': 1}.?a.optMap(x, x + 1).value(), {}.?a.optMap(x, x + 1).orValue(0)]", [2, 0]),
    ("{'a': {}}.?a.optFlatMap(x, x.?b).orValue(7)", 7),
    (" && ".join(["true"] * 400), True),
    ("(" * 31 + "1" + ")" * 31, 1),
]


@pytest.mark.parametrize("evaluate", [ours, pytest.param(theirs, marks=reference.needed)])
def test_meanings(evaluate):
    assert [(text, evaluate(text)) for text, _ in MEANINGS] == MEANINGS


@reference.needed
def test_it_agrees_with_cels_own_parser_on_precedence_and_on_what_is_broken():
    chance = random.Random(0)

    def number():
        terms = [chance.choice(["1", "2", "-7", "(3 - 5)", "[4][0]"]) for _ in range(chance.randint(1, 4))]
        return "".join(f"{term} {chance.choice('+-*/%')} " for term in terms) + "3"

    def truth():
        return chance.choice(["!true", "true", f"{number()} {chance.choice(['<', '>=', '!='])} {number()}"])

    def logic():
        return f"{truth()} {chance.choice(['&&', '||'])} {truth()} {chance.choice(['&&', '||'])} {truth()}"

    whole = [f"{logic()} ? {number()} : {logic()} ? {number()} : {number()}" for _ in range(300)]
    marks = [(text, at) for text in whole for at, mark in enumerate(text) if mark in "()[]?:&|"]
    cut = [text[:at] + text[at + 1 :] for text, at in chance.sample(marks, 300)]
    assert [text for text in whole + cut if ours(text) != theirs(text)] == []
    assert FAILS not in map(ours, whole)


def test_any_text_has_a_value_or_is_a_fault():
    chance = random.Random(0)
    pieces = [*"()[]{}?:.,-!'\"`\\\n\0é1x", "'" * 3, "0x", "r", "b", ".map(x,", "has(", " in "]
    texts = ["".join(chance.choices(pieces, k=chance.randint(0, 6))) for _ in range(5000)]
    texts += [opening * 1000 for opening in ("(", "[", "{1:", "f(", "1?1:", "-!", "1+", "x.")]
    texts += ["1||1&&1==1+1*-x.f(" * 200, "1" * 4096]
    assert 0.5 < list(map(ours, texts)).count(FAILS) / len(texts) < 1


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("1 +", "column 4: expected a value, and found the end"),
        ("[1,\n 2 3]", "line 2, column 4: expected ',' or ']', and found a literal"),
        ("1 = 1", "column 3: unexpected character '='; write =="),
        ("'a' + 'b", "column 7: the string has no closing '"),
        (r"'\d'", r"column 1: the string has an invalid escape; write \\ for a backslash, or use r'...'"),
        ("1u", "column 1: there are no unsigned integers"),
        ("9223372036854775808", "column 1: the number is too large for an int"),
        ("has(a)", "column 4: has() takes one field, as in has(a.b)"),
        ("[].map(1, 2)", "column 7: map() takes a name first, as in map(x, ...)"),
        ("[" * 34 + "]" * 34, "column 34: nested more than 32 levels deep"),
        ("1" + "+1" * 100, "column 1: nested more than 100 levels deep"),
    ],
)
def test_a_fault_says_where_and_why(text, said):
    with pytest.raises(cel.Fault) as raised:
        cel.compiled(text, ())
    assert str(raised.value) == said
