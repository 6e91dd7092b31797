"""How samples become series."""

from addons.core.plan import Gauge, Sample
from addons.runtime.metrics import fold

COUNT = Gauge("count", "", label="reason", values=("Good", "Bad"), by=("addon",))
LEAST = Gauge("least", "", fold=min, by=("addon",))
ALLOWED = {("addon", "a"), ("addon", "unused"), ("rollout", "invented-0")}


def series(*samples):
    families = fold([COUNT, LEAST], [[each] for each in samples], ALLOWED)
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def test_a_count_of_nothing_is_zero_and_the_least_of_nothing_is_absent():
    assert series() == {("count", "", "Good"): 0, ("count", "", "Bad"): 0}


def test_invented_names_are_counted_together():
    invented = [Sample(COUNT, "Bad", about=(f"invented-{number}",)) for number in range(500)]
    assert series(Sample(COUNT, "Good", about=("a",)), *invented) == {
        ("count", "", "Good"): 0,
        ("count", "", "Bad"): 500,
        ("count", "a", "Good"): 1,
        ("count", "a", "Bad"): 0,
    }


def test_each_addon_has_its_own_least_and_gets_zeros_in_other_gauges():
    found = series(
        *(Sample(LEAST, value=value, about=(name,)) for name, value in zip("aaxy", (5, 4, 3, 2), strict=True))
    )
    assert (found["least", "a"], found["least", ""], found["count", "a", "Bad"]) == (4, 2, 0)
