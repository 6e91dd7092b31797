"""The examples in the docs, for the tests that run them."""

import re

from tests.support import paths


def blocks(page, language):
    """The text of each fenced block of that language in a page under docs/."""
    text = (paths.ROOT / "docs" / page).read_text()
    found = re.findall(rf"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)
    assert found, f"{page} has no {language} block"
    return found
