"""The deployment files agree with Kubernetes's schemas, with each other and with the program."""

import dataclasses
import re
import tomllib
from pathlib import Path

import kubernetes_validate
import pytest
import yaml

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
    assert named <= {field.name for field in dataclasses.fields(Settings)} | {"url", "token"}


def test_the_image_is_built_from_every_package_and_tagged_with_their_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    let_in = re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    assert set(project["tool"]["setuptools"]["package-dir"].values()) <= set(let_in)
    assert KUSTOMIZATION["images"][0]["newTag"] == project["project"]["version"]
