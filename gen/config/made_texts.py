"""The texts that `$template` made, through which secrecy passes both ways."""

from gen.diagnostics import Secrets, is_secret
from gen.values.field import Field

MadeFrom = list[tuple[str, list[Field]]]  # each text with the fields that it read, the inner ones first


def share_secrecy(made_from: MadeFrom, secrets: Secrets) -> None:
    """A text that is made from a secret is one, and so are the `vars` that a secret is made from."""
    for text, parts in reversed(made_from):
        if is_secret(text):
            secrets.add([part.value for part in parts if part.path.startswith("vars")])
    for text, parts in made_from:
        if secrets.within([part.value for part in parts]):
            secrets.add(text)
