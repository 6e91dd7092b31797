import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from addons.manifests import documents, goyaml, portable, printing, scalars

FULL = "x" * 78  # after "k: ", it ends just past column 80

SCALARS = [
    ("plain", "plain\n"),
    ("", '""\n'),
    ("true", '"true"\n'),
    ("<<", "<<\n"),
    ("a: b", "'a: b'\n"),
    ("a:b#c", "a:b#c\n"),
    ("'a'", "'''a'''\n"),
    ("-", "'-'\n"),
    ("-a", "-a\n"),
    ("---a", "'---a'\n"),
    (" a", "' a'\n"),
    ("a\tb", '"a\\tb"\n'),
    ("é\xa0", "é\xa0\n"),
    ("\U0001f600", '"\\U0001F600"\n'),
    ("\ufeffa \xa0", '"\\uFEFF\\x61\\x20\\_"\n'),
    ("a\ufeff", '"a\\uFEFF"\n'),
    ("a\u2028b", "'a\u2028  b'\n"),
    ("a\nb\n", "|\n  a\n  b\n"),
    ("a\n\nb", "|-\n  a\n\n  b\n"),
    ("a\n\n", "|+\n  a\n\n"),
    ("\n", "|2+\n\n"),
    (" a\n", "|2\n   a\n"),
    ("a \nb\n", '"a \\nb\\n"\n'),
    ("a\r\n", '"a\\r\\n"\n'),
    (f"{FULL[1:]} y", f"{FULL[1:]} y\n"),
    (f"{FULL} y", f"{FULL}\n  y\n"),
    (f"{FULL}  y", f"{FULL}  y\n"),
    (f"*{FULL[2:]} y", f"'*{FULL[2:]}\n  y'\n"),
    (f"\t{FULL}  y", f'"\\t{FULL}\n  \\ y"\n'),
    ("é".encode(), "é\n"),
    (b"\xff", "!!binary /w==\n"),
    (b"\xff" * 54, f"!!binary |\n  {'/' * 70}\n  //\n"),
    (False, "false\n"),
    (-4, "-4\n"),
    ({}, "{}\n"),
    ([], "[]\n"),
]

LAYOUTS = [
    ({}, "{}\n"),
    ({"b": {"c": [1, {"d": [2], "e": 3}]}, "a": 4}, "b:\n  c:\n  - 1\n  - d:\n    - 2\n    e: 3\na: 4\n"),
    ({"a": [[1, 2], [], {}]}, "a:\n- - 1\n  - 2\n- []\n- {}\n"),
    ({"": 1, "y": 2, "a b": 3}, '"": 1\n"y": 2\na b: 3\n'),
    ({"k" * 128: 1}, f"{'k' * 128}: 1\n"),
    ({"é" * 65: [1, 2]}, f"? {'é' * 65}\n: - 1\n  - 2\n"),
    ({"a\nb": {"c": 1, "d": 2}}, "? |-\n  a\n  b\n: c: 1\n  d: 2\n"),
]


@pytest.mark.parametrize(("value", "written"), SCALARS)
def test_scalars(value, written):
    assert goyaml.dump({"k": value}) == f"k: {written}"


@pytest.mark.parametrize(("document", "written"), LAYOUTS)
def test_layouts(document, written):
    assert goyaml.dump(document) == written


@pytest.mark.parametrize("value", [1j, {1}])
def test_other_types_are_refused(value):
    with pytest.raises(TypeError, match="cannot write"):
        goyaml.dump({"k": value})


@pytest.mark.parametrize(
    "keys", [["Z", "effect", "key"], ["_", "1", "a"], ["a2", "a10", "aB"], ["1", "01", "2"], ["19", "100"]]
)
def test_key_order(keys):
    assert list(goyaml.sorted_map(dict.fromkeys(reversed(keys)))) == keys


PIECES = [*" \n\t\r:#-?'\"\\[{&*!|0.\ufeff\x85\u2028é", "---", "yes", "some words " * 8]
TEXT = st.text() | st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(key=TEXT.filter(lambda key: key != "<<"), value=TEXT)
def test_any_text_reads_back(key, value):
    document = {"a": [{key: value}, value], "b": {key: [value]}, "c": 1}
    found, problems = documents.parse(goyaml.dump(document).encode(), "values")
    assert ([each.value for each in found], problems) == ([document], [])


@given(
    st.lists(st.lists(st.sampled_from(["a\nb\n", "c\n", " d\n", "é\n", "e", "\0"]), max_size=3), max_size=3)
)
def test_text_that_knows_its_parts_is_written_as_any_other(texts):
    def document(make):
        return {"a": {"b": [make(each) for each in texts], "c": make(["f\n"])}, "z": "\0"}

    assert goyaml.dump(document(scalars.Paragraphs.of)) == goyaml.dump(document("".join))


def test_only_go_yamls_bytes_leave_the_merge_key_bare():
    """It does not read back as a key, but Flux's digest is of these bytes."""
    document = {"<<": 3}
    assert goyaml.dump(document) == "<<: 3\n"
    for text in (portable.dump(document), printing.to_yaml([document])):
        assert documents.parse(text.encode(), "values")[0][0].value == document
