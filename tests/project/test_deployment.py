"""The deployment files agree with Kubernetes's schemas, with each other and with the program."""

import re
import shutil
import tomllib
from pathlib import Path

import kubernetes_validate
import pytest
import yaml

from tests.support.servers import RedisServer
from weakside.service.settings import Settings

ROOT = Path(__file__).parents[2]
KUSTOMIZATION = yaml.safe_load((ROOT / "k8s/kustomization.yaml").read_text())
OBJECTS = [
    each
    for name in KUSTOMIZATION["resources"]
    for each in yaml.safe_load_all((ROOT / "k8s" / name).read_text())
]
PODS = {each["metadata"]["name"]: each["spec"]["template"] for each in OBJECTS if "template" in each["spec"]}


@pytest.mark.filterwarnings("ignore::DeprecationWarning")  # the validator's own
def test_manifests_fit_the_kubernetes_schemas():
    assert {"kustomization.yaml", *KUSTOMIZATION["resources"]} == {
        path.name for path in ROOT.glob("k8s/*.yaml")
    }
    for each in OBJECTS:
        kubernetes_validate.validate(each, "1.33", strict=True)
    with pytest.raises(kubernetes_validate.ValidationError):
        kubernetes_validate.validate(
            OBJECTS[0] | {"spec": OBJECTS[0]["spec"] | {"replica": 1}}, "1.33", strict=True
        )


def test_services_and_probes_point_at_what_exists(server):
    for service in (each for each in OBJECTS if each["kind"] == "Service"):
        pod = PODS[service["metadata"]["name"]]
        assert service["spec"]["selector"] == pod["metadata"]["labels"]
        assert service["spec"]["ports"][0]["targetPort"] == pod["spec"]["containers"][0]["ports"][0]["name"]
    (container,) = PODS["weakside"]["spec"]["containers"]
    assert container["ports"][0]["containerPort"] == Settings().port
    for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
        assert server.http.get(container[probe]["httpGet"]["path"]).status_code == 200


@pytest.mark.parametrize("name", ["Dockerfile", "compose.yaml", "k8s/deployment.yaml", "docs/operations.md"])
def test_every_variable_is_an_option_of_serve(name):
    named = {each.lower() for each in re.findall(r"WEAKSIDE_(\w+)", (ROOT / name).read_text())}
    assert named
    assert named <= set(Settings.model_fields) | {"url", "token"}


def test_the_ingress_has_a_class_and_every_secret_is_in_the_manual():
    (ingress,) = (each["spec"] for each in OBJECTS if each["kind"] == "Ingress")
    assert ingress["ingressClassName"]
    manual = (ROOT / "docs/deployment.md").read_text()
    assert f"create secret tls {ingress['tls'][0]['secretName']} " in manual
    for pod in PODS.values():
        for variable in pod["spec"]["containers"][0]["env"]:
            if secret := variable.get("valueFrom", {}).get("secretKeyRef"):
                assert f"generic {secret['name']} " in manual
                assert f"--from-literal={secret['key']}=" in manual


@pytest.mark.skipif(not shutil.which("redis-server"), reason="redis-server is not installed")
def test_the_shipped_redis_has_each_write_on_disk_and_evicts_nothing(tmp_path):
    composed = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]["redis"]["command"]
    for _, *options in (composed, PODS["weakside-redis"]["spec"]["containers"][0]["args"]):
        without_password = [each.replace("$(REDISCLI_AUTH)", "") for each in options]
        with RedisServer(tmp_path, "--appendonly", "no", *without_password) as redis:
            running = redis.client.config_get("append*", "maxmemory-policy")
        wanted = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}
        assert wanted.items() <= running.items()


@pytest.mark.parametrize(("platform", "triple"), [("amd64", "x86_64"), ("arm64", "aarch64")])
def test_the_image_compiles_for_a_processor_of_its_platform(platform, triple):
    text = (ROOT / "Dockerfile").read_text()
    assert "\nFROM for-${TARGETARCH:-amd64}\n" in text
    (processor,) = re.findall(rf"AS for-{platform}\nENV DEFAULT_CPU=(\S+)", text)
    assert processor == "generic" or processor.startswith(triple.replace("_", "-"))


def test_the_image_is_built_from_every_package_and_tagged_with_their_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    let_in = re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    assert set(project["tool"]["setuptools"]["package-dir"].values()) <= set(let_in)
    assert KUSTOMIZATION["images"][0]["newTag"] == project["project"]["version"]
