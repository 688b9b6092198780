"""The configs and manifests that several tables use."""

import json
import sys
from pathlib import Path
from typing import Any

from tools.bench.measure import Command

HERE = Path(__file__).parent
SMALL = HERE / "small.yaml"
VERSION = "v1.34.3"
GENMANIFESTS = Path(sys.executable).with_name("genmanifests")
RENDER = (GENMANIFESTS, "render")
VALIDATE = (GENMANIFESTS, "validate", "--kubernetes-version", VERSION)


def config(path: Path, **settings: Any) -> Path:
    path.write_text(json.dumps({"apiVersion": "genmanifests/v1", **settings}, indent=1))
    return path


def nodes(folder: Path, count: int) -> Path:
    pool = {"fake": True, "count": count, "zones": ["zone-a", "zone-b", "zone-c"]}
    return config(
        folder / f"nodes-{count}.json",
        cluster={"kubernetesVersion": VERSION},
        nodePools={"node": pool},
        addons={"fake-nodes": {"controller": "kwok"}},
    )


def fleet(folder: Path, count: int) -> Command:
    configs = [
        config(
            folder / f"c{n}.json",
            extends=str(SMALL),
            cluster={"controlPlaneEndpoint": f"api.c{n}.example.com"},
        )
        for n in range(count)
    ]
    return [*RENDER, *configs, "--out", folder / "out"]


def chart_values(folder: Path, count: int) -> Path:
    """Values with which small-chart gives `count` objects."""
    app = {"level": "info", "port": 80, "replicas": 2, "image": "app:1", "resources": ["pods"]}
    values = folder / "values.json"
    values.write_text(json.dumps({"apps": [{"name": f"app{n}", **app} for n in range(count // 5)]}))
    return values


_LIMITS = """\
          limits:
            memory: {memory}Mi
"""
_PROBES = """\
        readinessProbe:
          httpGet:
            path: /ready/{name}
            port: http
          periodSeconds: {seconds}
        livenessProbe:
          tcpSocket:
            port: {port}
          initialDelaySeconds: {seconds}
"""
_SECURITY = """\
        securityContext:
          runAsUser: {port}
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
"""
_VOLUME = """\
        volumeMounts:
        - name: cache
          mountPath: /var/cache/{name}
      volumes:
      - name: cache
        emptyDir:
          sizeLimit: {memory}Mi
"""
_DEPLOYMENT = """\
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {name}
  namespace: team-{team}
  labels:
    app.kubernetes.io/name: {name}
    app.kubernetes.io/version: {version}
spec:
  replicas: {replicas}
  selector:
    matchLabels:
      app.kubernetes.io/name: {name}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: {name}
    spec:
      containers:
      - name: {name}
        image: registry.example.com/team-{team}/{name}:{version}
        args: ["--listen=:{port}", "--name={name}"]
        ports:
        - name: http
          containerPort: {port}
        env:
        - name: UPSTREAM_URL
          value: http://{name}-db.team-{team}.svc:5432
        - name: POD_NAME
          valueFrom:
            fieldRef:
              fieldPath: metadata.name
        resources:
          requests:
            cpu: {cpu}m
            memory: {memory}Mi
"""


def deployment(n: int) -> str:
    """About 1.2 kB. No two have the same container, so a check gains nothing by remembering one."""
    parts = [part for bit, part in enumerate((_LIMITS, _PROBES, _SECURITY, _VOLUME)) if n >> bit & 1]
    return "".join([_DEPLOYMENT, *parts]).format(
        name=f"app-{n}",
        team=n % 50,
        version=f"v{n % 7}.{n % 31}.{n % 13}",
        replicas=1 + n % 5,
        port=1024 + n % 9001,
        cpu=10 + n % 491,
        memory=64 + n % 953,
        seconds=5 + n % 23,
    )
