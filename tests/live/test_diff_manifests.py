"""`diff --manifests` on a real API server, with the real helm."""

import json

import yaml

from addons.sandbox import flux
from addons.sandbox.api import ref
from tests.support import carvel, chart_repository, cli, fleet, paths
from tests.support.chart_repository import LOGIN, Repository
from tests.support.templated import cel
from tests.support.waiting import eventually


def test_a_pull_request_against_a_running_fleet(new_plane, start_controller, cleanup, tmp_path):
    plane = new_plane(garbage_collector=False)
    api, namespace = plane.api, plane.new_namespace()
    plane.install_crds(*paths.FLUX_CRDS)
    served = cleanup.enter_context(Repository(private=tmp_path))
    access = {"secretRef": {"name": "login"}, "certSecretRef": {"name": "ca"}}
    for name, data in {"login": LOGIN, "ca": {"ca.crt": served.ca}, "vc": {"p": "secret-before"}}.items():
        api.create(fleet.secret(name, namespace, data))
    api.create(carvel.kubeconfig_of(api.create(fleet.cluster("one", namespace))))

    def profile(version="1.0.0", **values):
        values["password"] = cel('secret("vc").p')
        return served.profile("base", values, version=version, chart=access)

    def diff(contents, *flags, **env):
        arguments = "diff", "-A", "-", "--manifests", "--kubeconfig", plane.kubeconfig, *flags
        env = chart_repository.environment(tmp_path) | env
        done = cli.addons(*arguments, stdin=yaml.safe_dump_all(contents), env=env)
        assert not [
            each
            for each in ("secret-before", "secret-after", LOGIN["password"])
            if each in done.stdout + done.stderr
        ]
        return done

    api.create(profile())
    controller = start_controller(plane)
    eventually(lambda: api.get(ref(*flux.RELEASE, "one-app", namespace)), 60)
    controller.kill()

    same = diff([profile()])
    assert (same.returncode, "Manifests" in same.stdout) == (0, False), same.stderr

    edited = diff([profile(replicas=3, levle="debug")], "-o", "markdown")
    assert edited.returncode == 1, edited.stderr
    assert "caused by AddonProfile base spec.template.values.replicas" in edited.stdout
    assert "spec.template.values.levle" in edited.stdout and "changes no manifest" in edited.stdout

    rotated = diff([fleet.secret("vc", namespace, {"p": "secret-after"})], "-o", "json")
    (block,) = json.loads(rotated.stdout)["manifests"]
    assert (rotated.returncode, block["clusters"]) == (1, [f"{namespace}/one"])
    assert block["changes"][0] == {
        "action": "update",
        "object": "Secret app",
        "field": "data.password",
        "variants": [{"clusters": block["clusters"], "old": [], "new": []}],
    }

    for done, cause in (
        (diff([profile(replicas="two")]), "refuses it by its schema"),
        (diff([profile("9.9.9")]), "cannot be pulled"),
        (diff([profile()], PATH=tmp_path), "--manifests needs helm"),
    ):
        assert done.returncode == 2 and cause in done.stderr, done.stderr
