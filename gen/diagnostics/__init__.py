"""What we tell users about their input, and where in their files it applies."""

from gen.diagnostics.diagnostic import Diagnostic, InputError, Note, refusal
from gen.diagnostics.origin import Origin, Source
from gen.diagnostics.rules import Rule
from gen.diagnostics.secrecy import HIDDEN, Secrets, is_secret
from gen.diagnostics.wording import choices_hint, counted, did_you_mean, listed, nearest, quote, span

__all__ = [
    "HIDDEN",
    "Diagnostic",
    "InputError",
    "Note",
    "Origin",
    "Rule",
    "Secrets",
    "Source",
    "choices_hint",
    "counted",
    "did_you_mean",
    "is_secret",
    "listed",
    "nearest",
    "quote",
    "refusal",
    "span",
]
