"""Finds addons among the built-in ones and in the user's own paths."""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from gen.addons.addon import Addon, config_schema
from gen.diagnostics import InputError, Origin, refusal
from gen.diagnostics.rules import INVALID_NAME, INVALID_VALUE, UNREADABLE_FILE
from gen.files.precompiled import shipped_yaml
from gen.files.shipped import TEMPLATES
from gen.files.text import Budget, locate_file, read_source
from gen.files.yaml import read_only_document
from gen.kube.names import dns_label_problem
from gen.schema.catalog import catalog_for, own_schema
from gen.values.field import Document
from gen.values.origins import origin_of

_DESCRIPTOR = "addon.yaml"


class Library:
    """Finds addons, and reads each folder once however many configs name it."""

    def __init__(self) -> None:
        self._folders: dict[Path, dict[str, Addon]] = {}

    def find(self, paths: Iterable[str] = ()) -> dict[str, Addon]:
        """The addons by name. A later folder's addon replaces an earlier one's."""
        found = dict(self._addons_in(TEMPLATES, None))
        for path in paths:
            found |= self._addons_in(locate_file(path, origin_of(path)), origin_of(path))
        return dict(sorted(found.items()))

    def _addons_in(self, folder: Path, named_at: Origin | None) -> dict[str, Addon]:
        if folder not in self._folders:
            try:
                candidates = [folder] if (folder / _DESCRIPTOR).is_file() else sorted(folder.iterdir())
                folders = [each for each in candidates if (each / _DESCRIPTOR).is_file()]
            except (OSError, ValueError) as error:
                reason = getattr(error, "strerror", error)
                raise refusal(UNREADABLE_FILE, f"cannot read {folder}: {reason}", named_at) from None
            if not folders:
                hint = f"an addon is a folder with an {_DESCRIPTOR}"
                raise refusal(UNREADABLE_FILE, f"{folder} holds no addon", named_at, hint)
            addons = (_built_in(each) if folder is TEMPLATES else _users(each, named_at) for each in folders)
            self._folders[folder] = {addon.name: addon for addon in addons}
        return self._folders[folder]


def _built_in(folder: Path) -> Addon:
    """Tests hold these to the checks that a user's addon gets at each run."""
    return Addon(folder, shipped_yaml(folder / _DESCRIPTOR), built_in=True)


def _users(folder: Path, named_at: Origin | None) -> Addon:
    from gen.schema.explain import schema_problems  # slow to import, and most configs have no own addons

    if problem := dns_label_problem(folder.name):
        raise refusal(INVALID_NAME, f"the folder {folder} cannot name an addon: {problem}", named_at)
    source = read_source(folder / _DESCRIPTOR, Budget.for_one("a file of an addon"))
    schema = config_schema(own_schema("addon"), catalog_for(None))
    typed = schema.typed(read_only_document(source), defaults=True)
    spec = Document(typed, fallback=Origin(source, 1))
    if problems := schema.check(spec) or (spec["options"] and schema_problems(spec["options"])):
        raise InputError(problems)
    addon = Addon(folder, spec.value, built_in=False)
    try:
        if stray := re.search(
            r'"\$(?:ref|dynamicRef)": "(?!#/\$defs/)([^"]*)', json.dumps(spec["options"].value)
        ):
            raise ValueError(f"$ref {stray[1]} does not start with #/$defs/")
        addon.schema(catalog_for(None)).verify()
    except ValueError as error:
        raise InputError([spec["options"].report(INVALID_VALUE, str(error))]) from None
    return addon
