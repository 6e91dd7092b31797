import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from addons.manifests import documents


def parse(text):
    found, problems = documents.parse(text if isinstance(text, bytes) else text.encode(), "f")
    return [each.value for each in found], [str(each) for each in problems]


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("[on, No, '017', 017, 0x1F, 1e3, 4.0, 4.5, ~]", [True, False, "017", 15, 31, 1000, 4, 4.5, None]),
        ("[2001-01-02, 1:30, =, <<]", ["2001-01-02", "1:30", "=", "<<"]),
        ("9223372036854775808", 2.0**63),
        ("[!!str 1, !!int '1', !!float 1, ! 1, !other 1]", ["1", 1, 1, "1", "1"]),
        ("[!!binary aGk=, !!binary /w==]", ["hi", "\ufffd"]),
        (
            "{1: a, yes: b, 0x10: c, 1.10: d, 1e6: e}",
            {"1": "a", "true": "b", "16": "c", "1.1": "d", "1e+06": "e"},
        ),
        ("{a: 1, a: 2}", {"a": 2}),
        ("|\n  no last newline", "no last newline\n"),
        ("[&a {x: 1}, *a, &s text, *s]", [{"x": 1}, {"x": 1}, "text", "text"]),
        ("{a: 1, <<: {a: 2, b: 2}, b: 3}", {"a": 2, "b": 3}),
        ("{<<: [{a: 1}, {a: 2, b: 2}], '<<': 3}", {"a": 1, "b": 2, "<<": 3}),
        ('[fd00::/108, {u: http://p:80}, {"a":1}]', ["fd00::/108", {"u": "http://p:80"}, {"a": 1}]),
        ("\t[a:b]\t# tabs", ["a:b"]),
        ("[fd00::/108, fd00::, 'a:,', {b: c:}]", ["fd00::/108", "fd00::", "a:,", {"b": "c:"}]),
        (r"""["it\'s", 'a\', "\\'", "\U000F0000", a:b]""", ["it's", "a\\", "\\'", "\U000f0000", "a:b"]),
    ],
)
def test_values_are_those_that_kubectl_sends(written, value):
    assert repr(parse(f"k: {written}")) == repr(
        ([{"k": value}], [])
    )  # repr tells 4 from 4.0, and 1 from True


TWO = "a: é\n---\nb: 1\n"


@pytest.mark.parametrize(
    "data",
    [
        TWO,
        "---\n# only a comment\n--- # more\n" + TWO + "...\n---\nnull\n---",
        TWO.replace("\n", "\r\n"),
        TWO.encode("utf-8-sig"),
        codecs.BOM_UTF16_LE + TWO.encode("utf-16-le"),
        codecs.BOM_UTF16_BE + TWO.encode("utf-16-be"),
        "\ufeffa: é\n---\n\ufeffb: 1\n",
        "\ufeff---\na: é\n\ufeff---\nb: 1\n",
        b"# caf\xe9\n" + TWO.encode(),
        '\t{\n\t"a": "\\u00e9"\n}{"b":1.0}',
        '{"a": "é"}\n---\n{b: 1}',
    ],
)
def test_forms_of_a_file(data):
    assert repr(parse(data)) == repr(([{"a": "é"}, {"b": 1}], []))


def test_json_surrogates():
    assert parse(r'{"a": "\ud83d\ude00 \ud83d"}') == ([{"a": "\U0001f600 \ufffd"}], [])


def laughs(levels):
    rows = (f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, levels))
    return "{a0: &a0 hunter2, " + ", ".join(rows) + "}"


def nested(depth, inside=""):
    return "[" * depth + inside + "]" * depth


@pytest.mark.parametrize(
    ("broken", "line", "cause"),
    [
        ('a: 1\nb: "hunter2\nc: 1', 2, "unexpected end of stream"),
        ("a: [hunter2,\n  b", 1, "did not find expected ',' or ']'"),
        ("a: 1\nhunter2\nb: 1", 2, "could not find expected ':'"),
        ("a:\n\tb: hunter2", 2, "cannot start any token"),
        ("a: é\nb: hunter2\x01", 2, "control characters"),
        ("a: *hunter2", 1, "no earlier anchor"),
        ("a: &hunter2 [*hunter2]", 1, "contains it"),
        ("a: !!int hunter2", 1, "does not fit its tag !!int"),
        ("a: !!binary hunter2", 1, "not base64"),
        ("a: .inf", 1, "cannot be sent as JSON"),
        ("a: {{ hunter2 }}", 1, "a key must be a string"),
        ("~: hunter2", 1, "a key must be a string"),
        ("3.14159265: hunter2", 1, "a key must be a string"),
        ("a: [b:c]\nd: [hunter2,\n  e", 2, "did not find expected ',' or ']'"),
        ("a: [b:c]\nd: !hunter2!x e", 2, "found undefined tag handle while"),
        ("a: [b:c]\nd: @hunter2", 2, "found character that cannot start any token"),
        ('a: 1\nb: "\\hunter2"', 2, "found unknown escape character while"),
        ('a: [b:c, "\\ud83d hunter2"]', 1, "invalid Unicode"),
        ('a: [b:c, "\\UFFFFFFFF hunter2"]', 1, "invalid Unicode"),
        ("a: [b:c]\nd: " + nested(101), 2, "100 levels"),
        ("<<: hunter2", 1, "merges only a mapping"),
        ("a: 1\n...\nb: hunter2", 3, "put --- before it"),
        ("%YAML 1.1", 1, "directive"),
        ("--- hunter2", 1, "only a comment may follow"),
        pytest.param(laughs(30), 1, "limit of 16 MiB", id="billion laughs"),
        pytest.param("a: " + nested(100_000), 1, "nesting depth", id="deep YAML"),
        pytest.param('{"a": ' + nested(100_000) + "}", 1, "100 levels", id="deep JSON"),
        pytest.param(f"a: &a {nested(60)}\nb: {nested(60, '*a')}", 2, "100 levels", id="deep by alias"),
    ],
)
def test_a_broken_document_is_located_and_costs_no_other(broken, line, cause):
    values, (problem,) = parse(f"before: &a 1\n---\n{broken}\n---\nafter: [&a 1, *a]\n")
    assert values == [{"before": 1}, {"after": [1, 1]}]
    assert problem.startswith(f"f:{line + 2}: ")
    assert cause in problem
    assert "hunter2" not in problem


def test_broken_json_after_good_json():
    assert parse('{"a": 1}\n{"b":\n}') == ([{"a": 1}], ["f:3: invalid JSON: Expecting value"])


@pytest.mark.parametrize("form", ["a: %s", '{"a": %s}'])
def test_the_depth_limit_is_exact(form):
    assert not parse(form % nested(documents.DEEPEST - 1))[1]
    assert parse(form % nested(documents.DEEPEST))[1]


def test_the_documents_of_a_file_share_one_alias_limit():
    values, problems = parse("\n---\n".join([laughs(7)] * 5))
    assert values
    assert problems


def test_size_limit(monkeypatch):
    monkeypatch.setattr(documents, "MAX_FILE_BYTES", 4)
    assert parse("a: 1") == ([{"a": 1}], [])
    assert parse("a: 12") == ([], [f"f: {documents.TOO_LARGE}"])


LOCATED = b"""first: 1
---
# comment
base: &base
  inherited: [fd00::/108]
spec:
  <<: [*base]
  on: 1
  items:
  - a: 1
  - a: 1
    b:
      c: 1
"""


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ((), 4),
        (("absent",), 4),
        (("spec", "absent", "deeper"), 6),
        (("spec", "inherited"), 5),
        (("spec", "true"), 8),
        (("spec", "items", 1), 11),
        (("spec", "items", 1, "b"), 12),
        (("spec", "items", 1, "b", "c", "past a scalar"), 13),
    ],
)
def test_lines(path, line):
    assert documents.parse(LOCATED, "f")[0][1].line(path) == line


def test_lines_in_json():
    found, _ = documents.parse(b'{"a": 1}\n\n{\n\t"a": "\\ud83d\\ude00",\n\t"b": [\n\t\t{"c":1}]}', "f")
    assert [found[1].line(path) for path in [(), ("b",), ("b", 0, "c")]] == [3, 5, 6]


SYNTAX = [
    *"a1:,[]{}\"'\\|?%\t\n\ufeff",
    ": ",
    "- ",
    "\n  ",
    "&a ",
    "*a",
    "<<: ",
    "!!int ",
    "[a:b]",
    "!%ff ",
    "\n---\n",
]


@settings(derandomize=True, deadline=None, max_examples=500)
@given(
    st.binary() | st.lists(st.sampled_from(SYNTAX), max_size=15).map(lambda parts: "".join(parts).encode())
)
def test_any_input_gives_documents_or_located_problems(data):
    found, problems = documents.parse(data, "f")
    lines = [each.line(("a", 0)) for each in found] + [each.line for each in problems]
    assert all(1 <= line <= len(data) + 1 for line in lines)
