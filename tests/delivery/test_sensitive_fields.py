"""Anyone who may write a Secret chooses the text that is parsed here."""

import pytest

from addons.delivery import sensitive_fields
from addons.renderers.template import budget

NOTICE = "# addons.internal/secret-fields: "


def test_a_text_with_too_many_fields_is_given_up():
    assert sensitive_fields.parsed("a: [" + "1," * 500_000 + "]") == [None]


def test_so_is_one_whose_aliases_repeat_too_much():
    levels = (f"k{n + 1}: &k{n + 1} [{f'*k{n},' * 10}]\n" for n in range(6))
    assert sensitive_fields.parsed("k0: &k0 1\n" + "".join(levels)) == [None]


def test_the_most_that_a_render_can_afford_is_read():
    one = budget.Budget()
    one.writing({}, 0)
    values = {f"k{n}": {} for n in range(budget.MOST_STEPS // (budget.MOST_STEPS - one.left))}
    assert sensitive_fields.parsed("".join(f"{key}: {{}}\n" for key in values)) == [values]


@pytest.mark.parametrize("paths", ["[" * 100_000, "[1]", "["], ids=["deep", "no paths", "cut short"])
def test_a_notice_that_cannot_be_read_hides_everything(paths):
    [values] = sensitive_fields.parsed(f"{NOTICE}{paths}\na: 1\n")
    assert list(values) == ["*"]
    assert isinstance(values["*"], sensitive_fields.Hidden)
