"""A throwaway Kubernetes control plane on loopback, made of the real programs."""

import http.client
import json
import secrets
import ssl
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from tools.testbed import programs
from tools.testbed.network import LOOPBACK, isolated_network

# Every port is free in a new namespace, and the kernel hands out none as low as these.
_ETCD_PORT, _PEER_PORT = 2379, 2380
_PATIENCE_SECONDS = 120


@dataclass(frozen=True)
class Response:
    status: int
    body: bytes
    warnings: tuple[str, ...]

    def json(self) -> Any:
        return json.loads(self.body)


class ControlPlane:
    """etcd and an empty kube-apiserver of Kubernetes 1.`minor`, for the length of a `with` block.

    RBAC is on, and `kubectl` and `request` act as an administrator.

    An API server dials the address of any webhook or APIService that it is given, so all the programs run
    in a network namespace with nothing but loopback, and there is no way to start them outside one.
    `port` leads into it from this machine's loopback, and `network.enter` runs a command inside.
    """

    def __init__(
        self,
        minor: int,
        *,
        controller_manager: bool = False,
        scheduler: bool = False,
        apiserver_args: Sequence[str] = (),
    ) -> None:
        self.minor = minor
        self.bin = programs.kubernetes(minor)
        self._etcd = programs.program("etcd")
        self._with_controller_manager = controller_manager
        self._with_scheduler = scheduler
        self._apiserver_args = apiserver_args
        self._token = secrets.token_hex(16)
        self._processes: dict[str, subprocess.Popen[bytes]] = {}
        self._connection: http.client.HTTPSConnection | None = None
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        try:
            self.folder = Path(self._cleanup.enter_context(tempfile.TemporaryDirectory(prefix="testbed-")))
            self.kubeconfig = self.folder / "kubeconfig"
            # The API server writes this pair before it reads any key, so it can sign tokens too.
            self._certificate = self.folder / "apiserver.crt"
            self._key = self.folder / "apiserver.key"
            self.network = self._cleanup.enter_context(isolated_network())
            self.port = self.network.port
            self._cleanup.callback(self._disconnect)
            self._start_servers()
            if self._with_controller_manager:
                self._start_client(
                    "kube-controller-manager", f"--service-account-private-key-file={self._key}"
                )
            if self._with_scheduler:
                self._start_client("kube-scheduler")
        except BaseException:
            self._cleanup.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def kubectl(
        self, *args: str | Path, input: str | None = None, check: bool = True
    ) -> subprocess.CompletedProcess[str]:
        """Run this minor's kubectl. With `check`, a failure raises with what kubectl said."""
        command = self.kubectl_command(*args)
        result = subprocess.run(command, input=input or "", capture_output=True, encoding="utf-8")
        if check and result.returncode != 0:
            raise RuntimeError(f"kubectl {' '.join(map(str, args))} failed:\n{result.stdout}{result.stderr}")
        return result

    def kubectl_command(self, *args: str | Path) -> list[str]:
        """The command line that `kubectl` runs, for callers that wire up its streams themselves."""
        options = [f"--kubeconfig={self.kubeconfig}", f"--cache-dir={self.folder / 'cache'}"]
        return [str(self.bin / "kubectl"), *options, *map(str, args)]

    def request(
        self, method: str, path: str, body: object = None, *, headers: Mapping[str, str] | None = None
    ) -> Response:
        """One call over a connection that is kept open; not for several threads at once.

        `body` goes as it is when it is bytes, and as JSON otherwise. No status raises.
        The server closes a connection that has been idle, so a call that finds it closed is sent again.
        """
        if self._connection is not None:
            with suppress(ConnectionError, ssl.SSLEOFError, ssl.SSLZeroReturnError):
                return self._send(method, path, body, headers)
        return self._send(method, path, body, headers)

    def _send(self, method: str, path: str, body: object, headers: Mapping[str, str] | None) -> Response:
        if self._connection is None:
            context = ssl.create_default_context(cafile=self._certificate)
            # Python 3.13 asks for extensions that older servers leave out of their own certificates.
            context.verify_flags &= ~ssl.VERIFY_X509_STRICT
            self._connection = http.client.HTTPSConnection(
                LOOPBACK, self.port, context=context, timeout=_PATIENCE_SECONDS
            )
        payload = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        defaults = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        try:
            self._connection.request(method, path, payload, {**defaults, **(headers or {})})
            reply = self._connection.getresponse()
            return Response(reply.status, reply.read(), tuple(reply.headers.get_all("Warning", [])))
        except (OSError, http.client.HTTPException):
            self._disconnect()
            raise

    def log(self, name: str) -> str:
        """All that a component, such as `kube-apiserver`, has printed so far."""
        return (self.folder / f"{name}.log").read_text(errors="replace")

    def _start_servers(self) -> None:
        etcd_url, peer_url = f"http://{LOOPBACK}:{_ETCD_PORT}", f"http://{LOOPBACK}:{_PEER_PORT}"
        self._start(
            self._etcd,
            f"--data-dir={self.folder / 'etcd'}",
            f"--listen-client-urls={etcd_url}",
            f"--advertise-client-urls={etcd_url}",
            f"--listen-peer-urls={peer_url}",
            f"--initial-advertise-peer-urls={peer_url}",
            f"--initial-cluster=default={peer_url}",
            "--unsafe-no-fsync",
        )
        tokens = self.folder / "tokens.csv"
        tokens.write_text(f"{self._token},admin,admin,system:masters\n")
        self._start(
            self.bin / "kube-apiserver",
            f"--etcd-servers={etcd_url}",
            f"--bind-address={LOOPBACK}",
            f"--advertise-address={LOOPBACK}",
            f"--secure-port={self.port}",
            f"--cert-dir={self.folder}",
            f"--token-auth-file={tokens}",
            f"--service-account-key-file={self._key}",
            f"--service-account-signing-key-file={self._key}",
            "--service-account-issuer=https://kubernetes.default.svc",
            "--service-cluster-ip-range=10.96.0.0/12",
            "--authorization-mode=RBAC",
            "--endpoint-reconciler-type=none",
            "--allow-privileged",
            *(["--insecure-port=0"] if self.minor < 20 else []),
            # Our etcd is too old to send the progress notices that streamed lists wait for.
            *(["--feature-gates=WatchList=false"] if self.minor >= 32 else []),
            *self._apiserver_args,
        )
        self._write_kubeconfig()
        self._wait_until_ready()

    def _start_client(self, name: str, *args: str) -> None:
        no_ports = ["--secure-port=0", *(["--port=0"] if self.minor < 23 else [])]
        self._start(
            self.bin / name, f"--kubeconfig={self.kubeconfig}", "--leader-elect=false", *no_ports, *args
        )

    def _start(self, executable: Path, *args: str) -> None:
        with (self.folder / f"{executable.name}.log").open("wb") as log:
            process = subprocess.Popen(
                [*self.network.enter, executable, *args],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self.folder,
            )
        self._processes[executable.name] = process
        # Nothing here is worth a graceful stop, which can take the API server a minute.
        self._cleanup.callback(process.wait)
        self._cleanup.callback(process.kill)

    def _write_kubeconfig(self) -> None:
        cluster = {
            "server": f"https://{LOOPBACK}:{self.port}",
            "certificate-authority": str(self._certificate),
        }
        kubeconfig = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "testbed", "cluster": cluster}],
            "users": [{"name": "admin", "user": {"token": self._token}}],
            "contexts": [{"name": "testbed", "context": {"cluster": "testbed", "user": "admin"}}],
            "current-context": "testbed",
        }
        self.kubeconfig.write_text(json.dumps(kubeconfig))

    def _wait_until_ready(self) -> None:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not self._is_ready():
            for name, process in self._processes.items():
                if process.poll() is not None:
                    raise RuntimeError(f"{name} exited with {process.returncode}:\n{self.log(name)[-4000:]}")
            if time.monotonic() > deadline:
                raise TimeoutError(f"kube-apiserver never got ready:\n{self.log('kube-apiserver')[-4000:]}")
            time.sleep(0.1)

    def _is_ready(self) -> bool:
        # The built-in namespaces can appear after /readyz has turned good.
        paths = ["/readyz", "/api/v1/namespaces/kube-system", "/api/v1/namespaces/default"]
        try:
            return all(self.request("GET", path).status == 200 for path in paths)
        except (OSError, http.client.HTTPException):
            return False

    def _disconnect(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None
