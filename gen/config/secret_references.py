"""`$env` and `$file`: what a config gets for one, and the reading of the real value."""

import os
from pathlib import Path

from gen.diagnostics import InputError, Origin, Secrets, refusal
from gen.diagnostics.rules import LIMIT_EXCEEDED, fatal
from gen.diagnostics.secrecy import SecretReference
from gen.files.text import Budget, locate_file, read_source, typed_text
from gen.schema.stand_ins import stand_in
from gen.values.origins import located, origin_of

MISSING_SECRET = fatal(
    "missing-secret",
    "A secret has to be printed, but its variable or file is missing, is empty or does not hold text.",
)


def secret_value(kind: str, name: str, secrets: Secrets) -> str:
    """The value for `{kind: name}`: the real one if it has been read, and otherwise a stand-in."""
    origin = origin_of(name)
    reference = SecretReference(kind, str(locate_file(name, origin) if kind == "$file" else name))
    secrets.references.setdefault(reference, origin)
    if reference in secrets.real:
        value = located(secrets.real[reference], origin)
    else:
        # By the name as typed, so that a tree is the same from whichever folder it is rendered.
        value = stand_in(f"{kind} {name}", int(reference in secrets.varied))
        value.origin = origin
    secrets.add_referred(value, is_stand_in=reference not in secrets.real)
    return value


def read_secret(reference: SecretReference, origin: Origin | None) -> str:
    def missing(problem: str) -> InputError:
        what = "the environment variable" if reference.kind == "$env" else "the file"
        hint = "validate, diff and render --out work without it"
        return refusal(MISSING_SECRET, f"{what} {reference.name} {problem}", origin, hint)

    if reference.kind == "$env":
        if reference.name not in os.environ:
            raise missing("is not set")
        text = typed_text(os.environ[reference.name])
        if any("\ud800" <= each <= "\udfff" for each in text):
            raise missing("is not UTF-8")
    else:
        try:
            text = read_source(Path(reference.name), Budget.for_one("a secret")).text
        except InputError as error:
            found = error.diagnostics[0]
            if found.rule == LIMIT_EXCEEDED:
                raise InputError([found._replace(origin=origin)]) from None
            # A message with a line names one of the file's bytes.
            reason = "it is not UTF-8" if found.origin and found.origin.line else found.message
            raise missing(f"cannot be read: {reason.removeprefix('cannot read it: ')}") from None
        # Editors end a token's line, and a PEM block needs its last line break.
        text = text if "\n" in text.rstrip("\n") else text.rstrip("\n")
    if not text.strip():
        raise missing("is empty")
    return text
