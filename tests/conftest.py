"""Runs the command in this process, in an empty folder."""

import json
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest
from click.testing import CliRunner
from hypothesis import settings

from gen.cli import main

pytest_plugins = ["tests.every_rule"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Four lines, so that a test's own text starts on line 5.
HEAD = """\
apiVersion: genmanifests/v1
cluster:
  kubernetesVersion: {version}
  controlPlaneEndpoint: api.example.com
"""


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


class Genmanifests:
    """The command, and short ways to give it a config: `text` follows HEAD, still inside `cluster`."""

    def __call__(self, *args, stdin=None):
        result = CliRunner().invoke(main, list(map(str, args)), input=stdin, catch_exceptions=False)
        return Outcome(result.exit_code, result.stdout, result.stderr)

    def write(self, name, text):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    def config(self, text="", version="v1.34.3", name="config.yaml"):
        body = textwrap.dedent(text).lstrip("\n")
        if body.startswith("cluster:\n"):
            body = body.removeprefix("cluster:\n")
        return self.write(name, HEAD.format(version=version) + body)

    def objects(self, text="", *args, version="v1.34.3"):
        """The rendered objects by "Kind/name"."""
        code, out, err = self("render", self.config(text, version), "--format", "json", *args)
        assert code == 0, err
        return {f"{item['kind']}/{item['metadata']['name']}": item for item in json.loads(out)["items"]}

    def node_files(self, text, pool, version="v1.34.3"):
        code, _, err = self("render", self.config(text, version), "--out", "tree")
        assert code == 0, err
        folder = Path("tree/nodes", pool)
        return {
            f"/{path.relative_to(folder)}": path.read_text() for path in folder.rglob("*") if path.is_file()
        }

    def diagnostics(self, *args, stdin=None):
        """The diagnostics of a command, whose exit code and output must agree with them."""
        code, out, err = self(*args, "--diagnostics", "json", stdin=stdin)
        found = json.loads(err)
        failed = any(each["severity"] == "error" for each in found)
        assert code == (2 if failed else 0)
        assert not (failed and out)
        return found

    def findings(self, text, *args, version="v1.34.3"):
        """A render's diagnostics, each with `typed`: its line of the config, from its column on."""
        found = self.diagnostics("render", self.config(text, version), *args)
        for each in found:
            if each["line"] and Path(each["file"]).is_file():
                line = Path(each["file"]).read_text(encoding="utf-8").split("\n")[each["line"] - 1]
                each["typed"] = line[each["column"] - 1 :]
        return found

    def finding(self, text, *args, version="v1.34.3"):
        """The one diagnostic of a render."""
        found = self.findings(text, *args, version=version)
        assert len(found) == 1, found
        return found[0]


@pytest.fixture(scope="session", autouse=True)
def no_cluster_of_the_user(tmp_path_factory):
    """A kubectl that a test starts without a kubeconfig fails before it dials anything."""
    path = tmp_path_factory.mktemp("kube") / "config"
    path.write_text("{apiVersion: v1, kind: Config, current-context: name-your-own-kubeconfig}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KUBECONFIG", str(path))
        yield


@pytest.fixture
def gm(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Genmanifests()


@pytest.fixture(scope="session")
def project():
    return Path(__file__).parent.parent
