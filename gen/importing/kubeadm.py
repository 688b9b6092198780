"""The rest of kubeadm's configs, as the options of the addon that writes them."""

from typing import Any

from gen.importing import defaults
from gen.importing.cluster import Release, advertised_address
from gen.importing.kubelet import ONE_NODE
from gen.importing.ledger import Ledger
from gen.importing.pruning import HEADER
from gen.importing.reading import DNS, PROXY, Documents, extra_args
from gen.importing.references import reference, referring
from gen.kube.networks import join_endpoint, parse_endpoint
from gen.values.field import Field
from gen.values.merge import merge, updated
from gen.values.origins import plain

_Path = tuple[str, ...]
_DISCOVERY_FILE = "/etc/kubernetes/kubeadm/discovery.conf"
_BY_TOKEN = ("discovery", "bootstrapToken")
_TOKENS = ((*_BY_TOKEN, "token"), ("discovery", "tlsBootstrapToken"))
_OF_A_JOINING_NODE = (("nodeRegistration", "name"), ("controlPlane", "localAPIEndpoint", "advertiseAddress"))


def kubeadm_options(
    documents: Documents, release: Release, installed: list[str], settings: dict[str, Any], ledger: Ledger
) -> dict[str, Any]:
    """Call it last: it takes all that nothing else has. In our own files, a default was typed, and stays."""
    usual = {} if documents.own else defaults.KUBEADM
    for joining in documents.joins if not documents.own else ():
        for field in filter(None, (joining.at(*path) for path in _OF_A_JOINING_NODE)):
            ledger.leave(field, ONE_NODE)
    cluster = _cluster(documents, installed, _rest(documents.cluster, usual, ledger))
    if DNS in installed and settings["imageMirrors"]:  # they say it already, and would apply on top of it
        _pop(cluster, ("dns", "imageRepository"))
    init = _init(documents, release, installed, _rest(documents.init, usual, ledger))
    join = _join(documents, settings["controlPlaneEndpoint"], usual, ledger)
    if release.assumed.since("1.31"):  # v1beta4 has moved these
        if wait := _pop(cluster, ("apiServer", "timeoutForControlPlane")):
            init = updated(init, ("timeouts", "controlPlaneComponentHealthCheck"), wait)
        if (wait := _pop(join, ("discovery", "timeout"))) and not defaults.is_default(wait, "5m"):
            join = updated(join, ("timeouts", "discovery"), wait)
    shared = _credentials(documents, init, join, ledger)
    return {
        "kubeadm-cluster": referring(cluster, "ClusterConfiguration", ledger),
        "kubeadm-init": referring(init, "InitConfiguration", ledger),
        "kubeadm-join": referring(join, "JoinConfiguration", ledger),
    } | shared


def _rest(document: Field, usual: dict[str, Any], ledger: Ledger) -> dict[str, Any]:
    rest = _untaken(document, usual, ledger) or {}
    ledger.take(document)
    for _, field in document.items():
        ledger.take(field)
    return {key: value for key, value in plain(rest).items() if key not in HEADER}


def _untaken(field: Field, default: Any, ledger: Ledger) -> Any:
    """None where nothing is left. What lies outside the tree of defaults stays as it is."""
    if ledger.is_taken(field) or defaults.is_default(field.value, default):
        return None
    if isinstance(field.value, list):
        return [each.value for each in field if not ledger.is_taken(each)] or None
    if isinstance(field.value, dict):
        usual = default if isinstance(default, dict) else {}
        kept = {key: _untaken(each, usual.get(key), ledger) for key, each in field.items()}
        return {key: value for key, value in kept.items() if value is not None} or None
    is_flag = field.parent is not None and str(field.parent.key).lower().endswith("extraargs")
    return None if field.value == "" and not is_flag else field.value


def _cluster(documents: Documents, installed: list[str], rest: dict[str, Any]) -> dict[str, Any]:
    """With what `cluster` and the other addons have read, but from which the files would not follow."""
    document = documents.cluster
    if document["clusterName"].text not in ("", "kubernetes"):
        rest["clusterName"] = document["clusterName"].text
    for name, section in ((PROXY, "proxy"), (DNS, "dns")):
        if name not in installed and document[section]["disabled"].value is True:
            rest = updated(rest, (section, "disabled"), True)
    for key in ("imageRepository", "imageTag") if documents.own else ():
        rest = updated(rest, ("dns", key), document["dns"][key].text) if document["dns"][key] else rest
    flags = document["apiServer"]["extraArgs"]
    if any(name == "cloud-provider" for name, _, _ in extra_args(flags)):
        rest = updated(rest, ("apiServer", "extraArgs"), flags.value)
    return rest


def _init(
    documents: Documents, release: Release, installed: list[str], rest: dict[str, Any]
) -> dict[str, Any]:
    if address := advertised_address(documents):
        rest = updated(rest, ("localAPIEndpoint", "advertiseAddress"), address)
    if (port := documents.init["localAPIEndpoint"]["bindPort"].number) and (
        documents.own or port != defaults.API_PORT
    ):
        rest = updated(rest, ("localAPIEndpoint", "bindPort"), port)
    if not documents.own and Field(rest)["nodeRegistration"]["name"].text == "node":  # `kubeadm config print`
        _pop(rest, ("nodeRegistration", "name"))
    phases = [each.text for each in documents.init["skipPhases"]]
    # A list replaces the derived one, which in v1beta3 is what turns kubeadm's addons off.
    ours = [] if release.assumed.since("1.31") else [f"addon/{name}" for name in installed]
    if set(phases) - set(ours):
        rest["skipPhases"] = list(dict.fromkeys(phases + ours))
    return rest


def _join(documents: Documents, endpoint: str, usual: dict[str, Any], ledger: Ledger) -> dict[str, Any]:
    """One JoinConfiguration serves all pools."""
    rests = [_rest(document, usual, ledger) for document in documents.joins]
    joined: dict[str, Any] = {}
    for rest in rests:
        if Field(rest).at("discovery", "file").value == {"kubeConfigPath": _DISCOVERY_FILE}:
            _pop(rest, ("discovery", "file"))
        if _endpoint(Field(rest).at(*_BY_TOKEN, "apiServerEndpoint").text) == _endpoint(endpoint):
            _pop(rest, (*_BY_TOKEN, "apiServerEndpoint"))
        if "discovery" in rest:  # its two ways exclude each other
            joined.pop("discovery", None)
        joined = merge(joined, rest)
    for document, rest in zip(documents.joins, rests, strict=True):
        keys = [key for key in joined if key != "controlPlane" or document[key].is_set]
        if differing := [key for key in keys if rest.get(key) != joined[key]]:
            ledger.leave_document(
                document, f"all pools share one JoinConfiguration, which has another's {', '.join(differing)}"
            )
    return plain(joined)


def _endpoint(text: str) -> str:
    try:
        host, port = parse_endpoint(text)
    except ValueError:
        return text
    return join_endpoint(host, port or defaults.API_PORT)


def _credentials(
    documents: Documents, init: dict[str, Any], join: dict[str, Any], ledger: Ledger
) -> dict[str, Any]:
    """Moves what init and join agree on to options of its own, which reach both files."""
    found: dict[str, Any] = {}
    made = Field(init).at("bootstrapTokens", 0, "token").text
    shown = [path for path in _TOKENS if Field(join).at(*path).text]
    token = Field(join).at(*shown[0]).text if shown else made
    if token and (made == token or not documents.init) and (shown or not documents.joins):
        path = (
            f"JoinConfiguration.{'.'.join(shown[0])}"
            if shown
            else "InitConfiguration.bootstrapTokens[0].token"
        )
        found["bootstrap-token"] = reference("kubeadm-token", token, path, ledger)
        if init.get("bootstrapTokens") == [{"token": token}]:
            del init["bootstrapTokens"]
        if shown:
            _pop(join, shown[0])
    if hashes := _pop(join, (*_BY_TOKEN, "caCertHashes")):
        found["ca-hashes"] = referring(hashes, "caCertHashes", ledger)
    keys = [Field(init)["certificateKey"].text] if documents.init else []
    if any(each["controlPlane"].is_set for each in documents.joins):
        keys.append(Field(join)["controlPlane"]["certificateKey"].text)
    if len(set(keys)) == 1 and keys[0]:
        found["certificate-key"] = reference("kubeadm-certificate-key", keys[0], "certificateKey", ledger)
        _pop(init, ("certificateKey",))
        _pop(join, ("controlPlane", "certificateKey"))
    return found


def _pop(tree: Any, path: _Path) -> Any:
    """Removes a value, and the mappings that it leaves empty."""
    if not isinstance(tree, dict) or len(path) == 1:
        return tree.pop(path[0], None) if isinstance(tree, dict) else None
    value = _pop(tree.get(path[0]), path[1:])
    if tree.get(path[0]) == {}:
        del tree[path[0]]
    return value
