"""The group certificates.k8s.io: CertificateSigningRequests. A request's signature is left to the server."""

import re
from base64 import b64decode
from collections.abc import Iterator

from gen.checks.vocabulary import Scope, choice, in_range, required, unique, valid_name
from gen.diagnostics import Diagnostic
from gen.diagnostics.rules import INVALID_VALUE
from gen.kube.names import dns_subdomain_problem, domain_problem
from gen.values.field import Field

_USAGES = (
    *("signing", "digital signature", "content commitment", "key encipherment", "key agreement"),
    *("data encipherment", "cert sign", "crl sign", "encipher only", "decipher only", "any"),
    *("server auth", "client auth", "code signing", "email protection", "s/mime", "ipsec end system"),
    *("ipsec tunnel", "ipsec user", "timestamping", "ocsp signing", "microsoft sgc", "netscape sgc"),
)
_PEM = re.compile(
    rb"^-----BEGIN CERTIFICATE REQUEST-----.*^-----END CERTIFICATE REQUEST-----\s*$", re.S | re.M
)


def _signer_problem(name: str) -> str | None:
    if name.count("/") != 1:
        return "write a domain and a path, like example.com/signer"
    domain, path = name.split("/")
    return domain_problem(domain) or next(filter(None, map(dns_subdomain_problem, path.split("."))), None)


def _signing_request(body: Field, scope: Scope) -> Iterator[Diagnostic]:
    spec, is_stable = body["spec"], body["apiVersion"].text.endswith("/v1")
    request, usages = spec["request"], spec["usages"]
    yield from required(request)
    if request.text and not _PEM.search(b64decode(request.text)):
        hint = "encode with base64 the whole file, which starts with -----BEGIN CERTIFICATE REQUEST-----"
        yield request.report(INVALID_VALUE, "this is not a certificate request in PEM", hint)
    if is_stable or spec["signerName"]:
        yield from valid_name(spec["signerName"], _signer_problem, "signer name")
    if scope.since(22):
        yield from in_range(spec["expirationSeconds"], 600)
    if not is_stable:
        return
    if spec["signerName"].text == "kubernetes.io/legacy-unknown":
        yield spec["signerName"].report(INVALID_VALUE, "the legacy signer cannot be asked through v1")
    yield from required(usages)
    yield from unique(usages, "usage")
    for usage in usages:
        yield from choice(usage, _USAGES, "a key usage", even_empty=True)


CHECKS = {("certificates.k8s.io", "CertificateSigningRequest"): _signing_request}
