"""The shape of a valid, defaulted config. A test holds these types to schemas/config.yaml."""

from functools import cache
from typing import Any, Literal, NotRequired, TypedDict

from gen.addons.addon import config_schema
from gen.schema import Schema
from gen.schema.catalog import Catalog, own_schema


@cache
def settings_schema(catalog: Catalog) -> Schema:
    """The config's schema, less each addon's options."""
    return config_schema(own_schema("config"), catalog)


class NetworkingSettings(TypedDict):
    podSubnet: NotRequired[str | list[str]]
    serviceSubnet: str | list[str]
    dnsDomain: str
    nodeCIDRMaskSize: NotRequired[int]
    nodeCIDRMaskSizeIPv4: NotRequired[int]
    nodeCIDRMaskSizeIPv6: NotRequired[int]


class ClusterSettings(TypedDict):
    name: NotRequired[str]
    kubernetesVersion: str
    controlPlaneEndpoint: NotRequired[str]
    cloudProvider: Literal["none", "external"]
    imageRepository: str
    imageMirrors: dict[str, str]
    networking: NetworkingSettings


class KubeletSettings(TypedDict):
    extraArgs: NotRequired[dict[str, str] | list[str | dict[str, str]]]
    config: NotRequired[dict[str, Any]]


class DeviceSettings(TypedDict):
    count: int
    attributes: NotRequired[dict[str, Any]]
    capacity: NotRequired[dict[str, str | int | float]]


class PoolSettings(TypedDict):
    role: Literal["worker", "control-plane"]
    count: int
    labels: dict[str, str]
    taints: NotRequired[list[str | dict[str, str]]]
    extendedResources: dict[str, str | int | float]
    extendedResourcesVia: NotRequired[Literal["flag", "status"]]
    nodeSelector: NotRequired[dict[str, str]]
    kubelet: NotRequired[KubeletSettings]
    fake: bool
    zones: NotRequired[list[str]]
    capacity: NotRequired[dict[str, str | int | float]]
    allocatable: NotRequired[dict[str, str | int | float]]
    devices: NotRequired[dict[str, DeviceSettings]]
    annotations: NotRequired[dict[str, str]]
    nodeInfo: NotRequired[dict[str, Any]]


class CheckSettings(TypedDict):
    ignore: list[str]


class Settings(TypedDict):
    apiVersion: str
    extends: NotRequired[str | list[str]]
    owner: NotRequired[str]
    vars: NotRequired[dict[str, Any]]
    cluster: ClusterSettings
    nodePools: dict[str, PoolSettings]
    addons: dict[str, Any]
    addonPaths: list[str]
    patches: list[dict[str, Any]]
    checks: CheckSettings
