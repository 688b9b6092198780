"""What must reach neither the config nor a diagnostic.

Fields that are meant for secrets, such as bootstrapTokens, are never read. This is for the rest.
"""

import json
import re

from gen.diagnostics import Diagnostic

_SECRET = (
    r"(?<![\w.-])(?=[a-z.]{0,22}[0-9])[a-z0-9]{6}\.[a-z0-9]{16}(?![\w-]|\.\w)"  # a bootstrap token
    r"|(?<!sha256:)\b[0-9a-f]{64}\b"  # a certificate key
    r"|\beyJ[\w-]{8,}\.[\w.-]+|-----BEGIN [A-Z ]*PRIVATE KEY"
    r"|://[^/\s@]+@|(?i:[?&][\w-]{0,30}(?:token|key|secret|password|sig|signature)=[^\s&\"]+)"
)
_SECRET_NAME = r"(?i)password|url-?header|(?:token|secret)$"
# The directives with which CoreDNS's plugins take credentials. A comment may hold one too.
_SECRET_DIRECTIVE = (
    r"(?i)(?<![\w./-])(?:\w*(?:secret|password|token|_key)|credentials|apikey):?[ \t]+(?!\{\$)\S"
)


def holds_secret(value: object) -> bool:
    return re.search(_SECRET, json.dumps(value).replace("\\n", " ")) is not None


def names_secret(name: str) -> bool:
    return re.search(_SECRET_NAME, name) is not None


def corefile_holds_secret(text: str) -> bool:
    return holds_secret(text) or re.search(_SECRET_DIRECTIVE, text) is not None


def without_secrets(found: Diagnostic) -> Diagnostic:
    """With no excerpt, as any line of a broken file may be a token's, and no secret typed as a key."""
    return found._replace(secret=True, message=re.sub(_SECRET, "...", found.message))
