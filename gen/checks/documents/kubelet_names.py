"""The names that a kubelet takes for cipher suites, sysctls and images."""

import re

from gen.kube.images import parse_image
from gen.kube.versions import Version

_BLOCK_CIPHERS = ("AES_128_CBC_SHA", "AES_128_CBC_SHA256", "AES_256_CBC_SHA")
_OTHER_CIPHERS = ("AES_128_GCM_SHA256", "AES_256_GCM_SHA384", "RC4_128_SHA")
_CHACHA = ("CHACHA20_POLY1305", "CHACHA20_POLY1305_SHA256")
CIPHERS = (
    "TLS_AES_128_GCM_SHA256",
    "TLS_AES_256_GCM_SHA384",
    "TLS_CHACHA20_POLY1305_SHA256",
    *(
        f"TLS_{exchange}_WITH_{cipher}"
        for exchange, own in (
            ("ECDHE_ECDSA", _CHACHA),
            ("ECDHE_RSA", (*_CHACHA, "3DES_EDE_CBC_SHA")),
            ("RSA", ("3DES_EDE_CBC_SHA",)),
        )
        for cipher in (*_BLOCK_CIPHERS, *_OTHER_CIPHERS, *own)
    ),
)
CURVES = (23, 24, 25, 29, 4587, 4588, 4589)  # those that Go 1.26 names

_SEGMENT = r"[a-z0-9](?:[-_a-z0-9]*[a-z0-9])?"
_SYSCTL = rf"(?:{_SEGMENT}[./])*(?:(?:[a-z0-9][-_a-z0-9]*)?\*|{_SEGMENT})"
_NAMESPACED = r"(?:net|fs\.mqueue)\..*|kernel\.sem"
_IPC_BY_PREFIX = r"kernel\.(?:shm|msg).*"
_IPC_BY_NAME = r"kernel\.(?:shm(?:all|max|mni|_rmid_forced)?|msg(?:max|mnb|mni)?)"
_OF_USER_AND_UTS = r"user\..*|kernel\.domainname"


def parse_sysctl(text: str, version: Version) -> None:
    """A name or a pattern for allowedUnsafeSysctls. Raises ValueError, with advice."""
    if len(text) > 253 or not re.fullmatch(_SYSCTL, text):
        raise ValueError("write a name like net.core.somaxconn, or its start and a *")
    known = [_NAMESPACED, _IPC_BY_NAME if version.since("1.29") else _IPC_BY_PREFIX]
    known += [_OF_USER_AND_UTS] if version.since("1.37") else []
    if not re.fullmatch("|".join(known), text.replace("/", ".").removesuffix("*")):
        raise ValueError(
            "a pod has its own only of net.*, fs.mqueue.*, kernel.sem, kernel.shm* and kernel.msg*: "
            "set any other on the node, in /etc/sysctl.d"
        )


def dotted_sysctl(name: str) -> str:
    """In a name whose first separator is a slash, dots and slashes have changed places."""
    return name.translate(str.maketrans("./", "/.")) if re.match(r"[^.]*/", name) else name


def parse_image_pattern(text: str) -> None:
    """An entry of preloadedImagesVerificationAllowlist. Raises ValueError, with advice."""
    name = text.removesuffix("/*")
    has_tag = name == text and ":" in name.rpartition("/")[2]
    if not name or text != text.strip() or "*" in name or "@" in name or has_tag:
        raise ValueError("write an image without a tag or a digest, or a path that ends in /*")
    if name == text:
        parse_image(name)
