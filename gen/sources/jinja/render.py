"""An addon's templates, run with its options."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from jinja2 import TemplateError, TemplateSyntaxError

from gen.addons.addon import Addon, Output
from gen.config import Config, EnabledAddon
from gen.diagnostics import (
    Diagnostic,
    InputError,
    Origin,
    Secrets,
    did_you_mean,
    is_secret,
    quote,
    refusal,
    rules,
)
from gen.diagnostics.secrecy import scalars
from gen.files.text import Budget, locate_file, read_source
from gen.files.yaml import Dialect, read_documents
from gen.kube.manifest import PRIVATE_MODE, PUBLIC_MODE, Manifest, NodeFile
from gen.schema import Schema
from gen.sources.interface import Rendered, check_count
from gen.sources.jinja.built_in import BuiltInSandbox
from gen.sources.jinja.data import RunawayError, as_data
from gen.sources.jinja.sandbox import Sandbox
from gen.sources.jinja.skeleton import HoleError, Skeletons, fill_text
from gen.sources.jinja.table_run import TableRun
from gen.sources.jinja.table_template import TableTemplate
from gen.sources.jinja.variables import addons_variable, cluster_variable, pool_variable, typed_vars
from gen.values.field import Document
from gen.values.origins import located, origin_of

if TYPE_CHECKING:
    from gen.sources.jinja.sharing import Reads

_T = TypeVar("_T")


class Templates:
    """Keeps compiled templates and parsed skeletons, so that a fleet's clusters share them."""

    def __init__(self) -> None:
        self._engines: dict[Addon, tuple[Sandbox, Skeletons, TableTemplate]] = {}
        self._reads: dict[Addon, Reads] = {}
        self._shared: tuple[Config, dict[str, Any]] | None = None

    def render(self, enabled: EnabledAddon, config: Config, secrets: Secrets) -> Rendered:
        if self._shared is None or self._shared[0] is not config:
            self._shared = (
                config,
                {
                    "cluster": cluster_variable(config),
                    "pools": [pool_variable(pool) for pool in config.pools],
                    "vars": typed_vars(config.settings.get("vars", {})),
                    "addons": addons_variable(config, secrets),
                },
            )
        if enabled.addon not in self._engines:
            sandbox = (BuiltInSandbox if enabled.addon.built_in else Sandbox)(enabled.addon.folder)
            self._engines[enabled.addon] = (
                sandbox,
                Skeletons(sandbox.lines),
                TableTemplate(enabled.addon, sandbox),
            )
        sandbox, skeletons, tables = self._engines[enabled.addon]
        sandbox.secrets = secrets

        def run_with(variables: dict[str, Any]) -> _Run:
            run = _Run(config, enabled, sandbox, skeletons, variables, Rendered([], [], []))
            if not enabled.addon.tables or run.tables(tables, enabled):
                run.outputs()
            return run

        memo, variables = config.memo, self._shared[1]
        if not (memo and enabled.addon.built_in):
            return run_with(variables).result
        from gen.sources.jinja.sharing import Reads, inputs

        if enabled.addon not in self._reads:
            self._reads[enabled.addon] = Reads(enabled.addon, tables.program)
        named = self._reads[enabled.addon].of(variables)
        key = memo.key(_Run, *enabled, config.version, inputs(named, config))
        if (result := memo.get(key)) is None:
            run = run_with(named)
            # A finding may be placed by a variable that the addon does not name.
            result = False if run.result.diagnostics else run.result
            if not run.has_read_files:
                memo.keep(key, result, sum(len(file.text) for file in run.result.node_files))
        return result or run_with(variables).result


class _Run:
    """One addon rendered for one cluster."""

    def __init__(
        self,
        config: Config,
        enabled: EnabledAddon,
        sandbox: Sandbox,
        skeletons: Skeletons,
        shared: dict[str, Any],
        result: Rendered,
    ) -> None:
        self.config = config
        self.addon, options, self.cause = enabled
        self.sandbox = sandbox
        self.skeletons = skeletons
        self.result = result
        self.has_read_files = False
        functions = (self.file, self.load, self.read, self.read_yaml, self.report)
        self.variables = {**shared, "options": options, **{each.__name__: each for each in functions}}

    def tables(self, template: TableTemplate, enabled: EnabledAddon) -> bool:
        """Whether they could be worked out. The templates need their values."""
        diagnostics = self.result.diagnostics
        try:
            run = TableRun(template.program, enabled, self.config, self.variables, diagnostics)
            template.run({**self.variables, "_tables": run})
        except InputError as error:
            diagnostics.extend(error.diagnostics)
        except Exception as error:  # an expression can make any operation fail
            diagnostics.append(self._failure(error, self.cause, template))
        else:
            return True
        finally:
            self.sandbox.reset()
        return False

    def outputs(self) -> None:
        for output in self.addon.outputs:
            if error := self._attempt(output):
                self.result.diagnostics.extend(self._traced(error, output))

    def _attempt(self, output: Output) -> Exception | None:
        try:
            self._node_files(output, output.node_file) if output.node_file else self._manifests(output)
        except Exception as error:  # a template can make any operation fail
            return error
        finally:
            self.sandbox.reset()
        return None

    def _traced(self, error: Exception, output: Output) -> Sequence[Diagnostic]:
        """A fault that shows only in a template's output has no line, until a slower run finds it."""
        run = self
        if isinstance(error, HoleError) or (
            isinstance(error, InputError)
            and any(each.origin in (None, self.cause) for each in error.diagnostics)
        ):
            sandbox = Sandbox(self.addon.folder)
            sandbox.secrets = self.sandbox.secrets
            sandbox.stop_at = error if isinstance(error, HoleError) else None
            enabled = EnabledAddon(self.addon, self.variables["options"], self.cause)
            run = _Run(
                self.config, enabled, sandbox, Skeletons(sandbox.lines), self.variables, Rendered([], [], [])
            )
            error = run._attempt(output) or error
        if isinstance(error, InputError):
            return error.diagnostics
        return [run._failure(error, origin_of(output.template) or self.cause)]

    def _manifests(self, output: Output) -> None:
        manifests = self.result.manifests
        for body in self._documents(output.template, self.variables):
            if not isinstance(body, dict):
                message = f"{output.template} gives {quote(body)} where an object should be"
                raise refusal(rules.TEMPLATE_ERROR, message, origin_of(body) or self.cause)
            manifests.append(Manifest(body, self.addon.name, self.cause))
            check_count(len(manifests), self.cause)

    def _node_files(self, output: Output, path: str) -> None:
        mode = int(output.mode, 8) if output.mode else PUBLIC_MODE
        for pool in self.variables["pools"]:
            if pool["fake"] or (output.roles and pool["role"] not in output.roles):
                continue
            text = fill_text(
                self.sandbox.run(output.template, {**self.variables, "pool": pool}), self.sandbox.values
            )
            if text.strip():
                file = NodeFile(pool["name"], path, text, origin_of(pool["name"]), mode=mode)
                if self._shows_secret(text):
                    # By the addon contract, a tree keeps what was typed for a user's own addon.
                    file = file._replace(mode=PRIVATE_MODE, holds_secret=self.addon.built_in)
                self.result.node_files.append(file)

    def _shows_secret(self, text: str) -> bool:
        """Whether a secret was printed, or stands in what was. Another addon's may be in a text by chance."""
        if not (self.sandbox.secrets or self.sandbox.secrets.references):
            return False
        own = Secrets()
        own.add([each for each in scalars(self.variables["options"]) if is_secret(each)])
        return any(map(is_secret, scalars(self.sandbox.values))) or own.masked(text) != text

    def _documents(self, template: str, variables: dict[str, Any]) -> Any:
        return self.skeletons.fill(self.sandbox.run(template, variables), self.sandbox.values)

    def _failure(
        self, error: Exception, origin: Origin | None, tables: TableTemplate | None = None
    ) -> Diagnostic:
        """Jinja rewrites tracebacks so that they hold the templates' own files and lines."""
        places, frame = [], error.__traceback__
        while frame:
            places.append((frame.tb_frame.f_code.co_filename, frame.tb_lineno))
            frame = frame.tb_next
        if isinstance(error, TemplateSyntaxError):
            places.append((error.filename or "", error.lineno))
        for name, line in places:
            if tables and name == tables.name:
                origin = tables.program.field_at(line).origin or origin
            elif source := self.sandbox.sources.get(name):
                typed = source.line(line)
                origin = Origin(source, line, len(typed) - len(typed.lstrip()) + 1, len(typed.strip()) or 1)
        if self.addon.built_in and isinstance(error, RunawayError | MemoryError):
            origin = self.cause or origin  # only the size of the user's options can take ours so far
        if isinstance(error, RecursionError | MemoryError):
            return Diagnostic(rules.LIMIT_EXCEEDED, "the template recurses or grows without end", origin)
        message = error.message if isinstance(error, TemplateError) else str(error)
        rule = rules.LIMIT_EXCEEDED if isinstance(error, RunawayError) else rules.TEMPLATE_ERROR
        return Diagnostic(rule, message or type(error).__name__, origin)

    # The functions that templates call.

    def file(self, name: str) -> str:
        """The text of a file of the addon, which is not read as a template."""
        return self.sandbox.folder.get_source(self.sandbox, name)[0]

    def load(self, template: str, all: bool = False, **variables: Any) -> Any:
        """Another template of the addon as a value: its first document, or a list of all."""
        documents = list(self._documents(template, {**self.variables, **variables}))
        return documents if all else next(iter(documents), None)

    def report(self, rule: str, message: str, at: Any = None, key: str | None = None, hint: str = "") -> None:
        """Reports a mistake where the value `at`, or its entry `key`, was typed."""
        known = self.addon.known_rules
        if rule not in known:
            raise ValueError(f"addon.yaml has no rule {quote(rule)}. {did_you_mean(rule, known)}".strip())
        field = Document(as_data(at)[0], fallback=self.cause)
        origin = field.origin if key is None else field[key].origin
        self.result.diagnostics.append(Diagnostic(known[rule], str(message), origin, str(hint)))

    def read(self, path: str) -> str:
        """The text of a file that the config names."""
        source = read_source(self._file(path), Budget.for_one("a file that a config names"), origin_of(path))
        return self._read_from(path, located(source.text, Origin(source, 1)))

    def read_yaml(self, path: str, definition: str | None = None) -> list[Any]:
        """The documents of a file that the config names, typed by one of the catalog's definitions."""
        source = read_source(self._file(path), Budget.for_one("a file that a config names"), origin_of(path))
        schema = self.config.catalog.schema(definition) if definition else Schema({})
        documents = map(schema.typed, read_documents(source, Dialect.CONFIG))
        return self._read_from(path, [each for each in documents if each is not None])

    def _read_from(self, path: str, content: _T) -> _T:
        """Where a path goes into a Secret, it is the file's content that is meant."""
        if is_secret(path):
            self.sandbox.secrets.add(content)
        return content

    def _file(self, path: str) -> Any:
        self.has_read_files = True
        if origin_of(path) is None:
            raise ValueError(f"{quote(path)} is not a path that the config gives")
        return locate_file(path, origin_of(path))
