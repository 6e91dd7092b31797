"""A refusal that quotes a credential gives none away."""

import json

import pytest

from addons.core import objects
from addons.sandbox.api import ApiError, ref
from tests.support import cli, fleet
from tests.support.waiting import eventually

pytestmark = pytest.mark.flavours("ours")


def test_a_policy_that_quotes_the_proxy_leaks_nothing(plane, api, namespace, controller, cleanup):
    proxies = [
        "me:{}@proxy:3128",
        "http://me@corp.example:{}@proxy",
        "http://{}@proxy",
        'http://me:{0} "{0}@proxy',
        "proxy:3128:me:{}",
    ]
    pairs = [
        fleet.settled_pair(api, namespace, f"c{n}", fleet.settings(httpProxy=proxy.format("OldSesame")))
        for n, proxy in enumerate(proxies)
    ]
    group, secret = "admissionregistration.k8s.io/v1", api.get(fleet.secret_of(pairs[0][0]))
    rule = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["UPDATE"], "resources": ["secrets"]}
    # CEL cannot decode a Secret, so the policy is told what each one holds.
    said = {
        objects.name(fleet.secret_of(cluster)): f"{proxy.format('OldSesame')} to {proxy.format('NewSesame')}"
        for (cluster, _), proxy in zip(pairs, proxies, strict=True)
    }
    message = f"'may not go from ' + {json.dumps(said)}[object.metadata.name]"
    policy = {
        "matchConstraints": {
            "resourceRules": [rule],
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": namespace}},
        },
        "validations": [{"expression": "false", "messageExpression": message}],
    }
    binding = {"policyName": namespace, "validationActions": ["Deny"]}
    for kind, spec in (("ValidatingAdmissionPolicy", policy), ("ValidatingAdmissionPolicyBinding", binding)):
        cleanup.callback(api.delete, api.create(ref(group, kind, namespace) | {"spec": spec}))

    def refusal():
        try:
            api.request("PUT", api.path(secret), secret, query={"dryRun": "All"})
        except ApiError as error:
            return error.message

    assert "Sesame" in eventually(refusal)
    for (_, config), proxy in zip(pairs, proxies, strict=True):
        api.patch(config, {"spec": fleet.settings(httpProxy=proxy.format("NewSesame"))})
    seen = []
    for _, config in pairs:
        assert f"ValidatingAdmissionPolicy '{namespace}'" in fleet.wait_for_reason(api, config, "WriteFailed")
        seen += api.get(config)["status"], eventually(lambda c=config: fleet.events(api, c, "WriteFailed"))
    for command in (["status"], ["diff"], ["explain", "c4"], ["explain", "c3", "-o", "json"]):
        done = cli.addons(*command, "--kubeconfig", plane.controller_kubeconfig, "-n", namespace)
        assert ("denied request" if command == ["status"] else "***") in done.stdout
        seen += done.stdout, done.stderr
    assert "Sesame" not in json.dumps([seen, controller.output()])
