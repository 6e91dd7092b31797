"""The Grafana dashboard asks only for what a running controller exports."""

import collections
import json
import re

import promql_parser
import pytest

from addons.sandbox import pki
from tests.support import fleet, manifests
from tests.support.waiting import eventually

# Prometheus adds these as it scrapes.
TARGET_LABELS = {"job", "instance"}


def dashboard():
    (config_map,) = manifests.added_by("dashboard")
    (text,) = config_map["data"].values()
    return json.loads(text)


def panels():
    return dashboard()["panels"]


def selectors(expression):
    """Each selector in a query, with the labels by which it is grouped."""
    found, groups = [], set()

    def visit(node):
        if isinstance(node, promql_parser.AggregateExpr) and node.modifier:
            groups.update(node.modifier.labels)
        elif isinstance(node, promql_parser.MatrixSelector):
            found.append(node.vector_selector)
        elif isinstance(node, promql_parser.VectorSelector):
            found.append(node)

    promql_parser.walk(promql_parser.parse(expression.replace("$__rate_interval", "1m")), visit)
    assert found, expression
    return found, groups


@pytest.mark.flavours("ours")
def test_every_query_fits_the_exported_metrics(plane, api, namespace, start_controller):
    lease = ("--leader-elect-id=dashboard", f"--leader-elect-namespace={manifests.NAMESPACE}")
    controller = start_controller(plane, "--leader-elect", *lease)
    fleet.settled_pair(api, namespace, spec=fleet.settings(caCerts=pki.ca_pem("corp")))
    eventually(lambda: controller.metric("addons_ca_expiry_timestamp_seconds"))
    exported = {"up": {}}
    for sample in controller.samples():
        labels = exported.setdefault(sample.name, collections.defaultdict(set))
        for label, value in sample.labels.items():
            labels[label].add(value)

    variables = {each["name"]: each["query"] for each in dashboard()["templating"]["list"][1:]}
    assert set(variables) == {"addon", "rollout"}
    for name, query in variables.items():
        assert name in exported[re.fullmatch(rf'label_values\((\w+)\{{job="addons"\}}, {name}\)', query)[1]]

    asked, counted = set(), collections.defaultdict(list)
    for panel in panels():
        for target in panel.get("targets", ()):
            found, groups = selectors(target["expr"])
            assert set(re.findall(r"\{\{(\w+)\}\}", target.get("legendFormat", ""))) <= groups, panel["title"]
            for selector in found:
                asked.add(selector.name)
                labels = exported[selector.name]
                matchers = {matcher.name: matcher for matcher in selector.matchers.matchers}
                assert groups | set(matchers) <= set(labels) | TARGET_LABELS, panel["title"]
                # Other controllers export some of the same names.
                assert matchers["job"].value == "addons", panel["title"]
                for name in variables.keys() & labels.keys():
                    assert f"${name}" in matchers[name].value, panel["title"]
                    # Otherwise the largest addon's count would pass for the total.
                    assert name in groups or "max" not in target["expr"], panel["title"]
                if matcher := matchers.get("reason"):
                    named = set(matcher.value.split("|"))
                    assert named <= labels["reason"], panel["title"]
                    negated = matcher.op in (promql_parser.MatchOp.NotEqual, promql_parser.MatchOp.NotRe)
                    counted[selector.name] += labels["reason"] - named if negated else named

    assert {name for name in exported if name.startswith("addons_")} <= asked
    # No state may fall between the counts, or be in two of them.
    counted["addons_rollouts"].append("Complete")
    for name in ("addons_configs", "addons_installs", "addons_rollouts"):
        assert sorted(counted[name]) == sorted(exported[name]["reason"])


def test_no_panel_covers_another_or_shares_its_id():
    cells = [
        (x, y)
        for place in (panel["gridPos"] for panel in panels())
        for x in range(place["x"], place["x"] + place["w"])
        for y in range(place["y"], place["y"] + place["h"])
    ]
    assert len(cells) == len(set(cells))
    assert len({panel["id"] for panel in panels()}) == len(panels())
