"""The rules of the kinds that are about one node: Init, Join, Reset and Upgrade."""

import re
from collections.abc import Iterator

from gen.checks.documents.kubeadm.values import (
    FAILS_LATER,
    absolute_path,
    flags,
    ignored_checks,
    later,
    matching,
    pull_policy,
    release_or_label,
    split_host_port,
    url_scheme,
)
from gen.checks.vocabulary import (
    Scope,
    all_of,
    choice,
    each,
    exactly_one,
    fields,
    forbidden,
    in_range,
    optional_name,
    parsed,
    required,
    settings,
    valid_name,
    word,
)
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import CONFLICTING_FIELDS, INVALID_VALUE
from gen.kube.names import dns_subdomain_problem, label_key_problem, label_value_problem
from gen.kube.networks import parse_api_ip
from gen.kube.taints import EFFECTS
from gen.values.field import Field

_ABSOLUTE = r"(?s)(?:/|\\|[A-Za-z]:[\\/]).*"  # a worker may run Windows
_UNMOUNT_FLAGS = ("MNT_FORCE", "MNT_DETACH", "MNT_EXPIRE", "UMOUNT_NOFOLLOW")

_token = matching(r"[a-z0-9]{6}\.[a-z0-9]{16}", "a bootstrap token", "`kubeadm token generate` makes one")
_certificate_key = matching(
    "[0-9A-Fa-f]{64}", "a key of 64 hexadecimal digits", "`kubeadm certs certificate-key` makes one"
)
_hash = matching(
    "(?i)sha256:[0-9a-f]{64}", "a hash of a public key", "write sha256: and 64 hexadecimal digits"
)
_group = matching(
    "system:bootstrappers:[a-z0-9:-]{0,255}[a-z0-9]",
    "a group for a token",
    "write system:bootstrappers: and then lower-case letters, digits, colons and dashes",
)


@word
def _socket(field: Field) -> Iterator[Diagnostic]:
    """kubeadm puts unix:// before what does not start with that word."""
    if field.text.startswith("npipe:"):  # a Windows node's
        return
    try:
        is_valid = (
            url_scheme(field.text if field.text.startswith("unix") else f"unix://{field.text}") == "unix"
        )
    except ValueError:
        is_valid = False
    if not is_valid or not re.match("(unix://)?/", field.text):
        hint = "write it like unix:///run/containerd/containerd.sock"
        yield field.report(
            FAILS_LATER if is_valid else INVALID_VALUE, f"{field.quoted} is not a socket", hint
        )


@word
def _groups_need_authentication(token: Field) -> Iterator[Diagnostic]:
    usages = token["usages"]
    if usages and "authentication" not in usages.value:
        message = "a token has groups, by default too, so its usages must include authentication"
        yield usages.report(CONFLICTING_FIELDS, message, "add it")


@word
def _verified(discovery: Field) -> Iterator[Diagnostic]:
    if not discovery["unsafeSkipCAVerification"]:
        hint = "without it the node trusts any server; unsafeSkipCAVerification: true accepts that"
        yield from required(discovery["caCertHashes"], hint)


def _parse_kubeconfig_path(text: str) -> None:
    if not re.fullmatch(_ABSOLUTE, text) and url_scheme(text) not in ("", "https"):
        raise ValueError("a URL must start with https://")


_taint = fields(
    {
        "key": valid_name(label_key_problem, "key"),
        "value": optional_name(label_value_problem, "value"),
        "effect": choice(EFFECTS, "an effect"),
    },
    needs=("key", "effect"),
)
_registration = settings(
    {
        "criSocket": _socket(),
        "ignorePreflightErrors": ignored_checks,
        "imagePullPolicy": pull_policy,
        "kubeletExtraArgs": flags,
        "name": valid_name(lambda name: dns_subdomain_problem(name.strip().lower()), "node name"),
        "taints": later(each(_taint)),
    }
)
_control_plane = settings(
    {
        "certificateKey": _certificate_key,
        "localAPIEndpoint.advertiseAddress": parsed(parse_api_ip, "an IP address"),
        "localAPIEndpoint.bindPort": in_range(1, 65535),
    }
)
_bootstrap_token = fields(
    {
        "expires": forbidden("beside ttl, which kubeadm always fills in", "use ttl"),
        "groups": each(_group),
        "token": _token,
        "usages": each(choice(("signing", "authentication"), "a usage", even_empty=True)),
    },
    _groups_need_authentication(),
)
_discovery = fields(
    {
        "bootstrapToken": fields(
            {
                "apiServerEndpoint": parsed(split_host_port, "an endpoint with a port"),
                "caCertHashes": later(each(_hash)),
                "token": _token,
            },
            _verified(),
            needs=("apiServerEndpoint", "token"),
        ),
        "file": fields(
            {"kubeConfigPath": parsed(_parse_kubeconfig_path, "a path or a URL")}, needs=("kubeConfigPath",)
        ),
    },
    settings({"tlsBootstrapToken": _token}),
    exactly_one(("bootstrapToken", "file")),
)
_upgrade_command = all_of(
    settings(
        {
            "ignorePreflightErrors": ignored_checks,
            "imagePullPolicy": pull_policy,
            "kubernetesVersion": later(release_or_label()),
        }
    ),
    fields({"patches": fields({"directory": absolute_path}, needs=("directory",))}),
)


def check_join(config: Field, scope: Scope) -> Iterator[Diagnostic]:
    yield from _discovery(config["discovery"], scope)
    yield from _registration(config["nodeRegistration"], scope)
    yield from _control_plane(config["controlPlane"], scope)
    if path := config["caCertPath"]:
        yield from matching(path, rf"{_ABSOLUTE}\.crt", "the absolute path of a .crt file", "")


check_init = all_of(
    _control_plane, settings({"bootstrapTokens": each(_bootstrap_token), "nodeRegistration": _registration})
)
check_reset = settings(
    {
        "certificatesDir": matching(_ABSOLUTE, "an absolute path", 'start it with "/"'),
        "criSocket": _socket(),
        "ignorePreflightErrors": ignored_checks,
        "unmountFlags": each(choice(_UNMOUNT_FLAGS, "a flag of umount2", even_empty=True)),
    }
)
check_upgrade = settings(dict.fromkeys(("apply", "diff", "node", "plan"), _upgrade_command))
