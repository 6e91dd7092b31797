"""The config webhook and the CRDs' own rules, through the real API server."""

import pytest

from addons.sandbox import pki
from addons.sandbox.api import ApiError
from tests.support import fleet, offline, staging
from tests.support.waiting import eventually

IMPOSSIBLE = {"labels": {fleet.CLUSTER_LABEL: "No_Such"}}


def rendered_error(path):
    done = offline.addons("render", path)
    assert done.returncode == 1
    return done.stderr.strip().split(": ", 1)[1]


def test_the_webhook(plane, api, namespace, start_controller, install_webhooks, manifest):
    older = api.create(fleet.config("older", namespace, finalizers=["a.b/c"], **IMPOSSIBLE))
    controller = start_controller(plane, webhooks=True)
    install_webhooks(plane, controller, "webhook", failure_policy="Fail")

    refused = fleet.config("refused", namespace, **IMPOSSIBLE)
    with pytest.raises(ApiError) as raised:
        api.create(refused)
    assert raised.value.message.endswith(f"denied the request: {rendered_error(manifest(refused))}")

    never = staging.rollout(
        namespace, waves=[{"name": "all", "window": {"cron": "0 0 30 2 *", "duration": "1h"}}]
    )
    with pytest.raises(ApiError, match=r"spec.waves\[0\].window.cron: '0 0 30 2 \*' can never fire"):
        api.create(never)

    api.create(fleet.config("alone", namespace, spec=fleet.settings(httpProxy="http://me:hunter2#@a")))
    [warning] = api.warnings
    assert "httpProxy is not a URL" in warning
    assert "hunter2" not in warning

    cluster = api.create(fleet.cluster("one", namespace, cidr=None))
    for spec, expected in [
        ({}, "no service range"),
        (fleet.deployment(hostNetwork=False) | fleet.ca_source(), "corp-ca does not exist"),
    ]:
        if "sources" not in spec or plane.flavour == "ours":
            eventually(
                lambda spec=spec, expected=expected: (
                    api.create(fleet.config_for(cluster, spec), dry_run=True) and expected in api.warnings[-1]
                )
            )

    with pytest.raises(ApiError, match="cannot be the name of a Cluster"):
        fleet.set_concurrency(api, older, 9)
    api.patch(older, {"metadata": {"annotations": {"note": "the spec is as it was"}}})
    controller.kill()
    api.delete(older)
    api.patch(older, {"metadata": {"finalizers": None}})
    assert not api.find(older)


@pytest.mark.flavours("ours")
def test_the_certificate_reloads(plane, api, namespace, start_controller, install_webhooks):
    controller = start_controller(plane, webhooks=True)
    renewed = pki.Authority("renewed")
    (controller.cert_dir / "tls.key").write_text("half written")
    eventually(lambda: controller.probe("/readyz") == 503)
    renewed.write_serving_pair(controller.cert_dir)
    controller.wait_ready()
    install_webhooks(plane, controller, ca_pem=renewed.pem, failure_policy="Fail")
    with pytest.raises(ApiError, match="denied the request"):
        api.create(fleet.config("refused", namespace, **IMPOSSIBLE))


BOTH = {"secretKeyRef": {"name": "a", "key": "b"}, "configMapKeyRef": {"name": "a", "key": "b"}}


@pytest.mark.flavours("ours")
@pytest.mark.parametrize(
    "obj",
    [
        fleet.config("a", "default", spec={"sources": {"caCerts": [BOTH]}}),
        fleet.config("a", "default", spec={"nodeSelector": {"not a key": ""}}),
        fleet.profile("a", {"sources": {"caCerts": [{}]}}),
        fleet.profile("a", {}, clusterSelector={"matchExpressions": [{"key": "a", "operator": "In"}]}),
    ],
)
def test_cel_rules_and_render_say_the_same(api, manifest, obj):
    _, field, cause = rendered_error(manifest(obj)).split(": ")
    with pytest.raises(ApiError) as raised:
        api.create(obj, dry_run=True)
    assert field in raised.value.message
    assert cause in raised.value.message


@pytest.mark.parametrize(
    "spec",
    [
        {},
        {"namespace": None, "kappController": None},
        {"namespace": "Not A Name", "kappController": {"deployment": None, "config": {}}},
        fleet.deployment(
            apiPort=-1, concurrency=2**40, hostNetwork=None, tolerations=[{}, {"a": None, "b c": ""}]
        ),
    ],
)
def test_both_crds_accept_and_default_tanzus_specs_as_render_does(api, spec):
    config = fleet.config("a", "default", spec=spec)
    assert api.create(config, dry_run=True)["spec"] == offline.stored(config)["spec"]
