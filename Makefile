PYTHON ?= python3
BIN := .venv/bin
SEED ?= 0

# Marks of finished installs. Rendering needs none of the development tools.
INSTALLED := .venv/.installed
INSTALLED_DEV := .venv/.installed-dev

.PHONY: render out lint test e2e matrix bench schemas docs differential

# Recipes are silent and set-up talks on standard error, so `make render | kubectl apply -f -` works.
render: $(INSTALLED)
	@$(BIN)/genmanifests render config.yaml

out: $(INSTALLED)
	$(BIN)/genmanifests render config.yaml --out out

lint: $(INSTALLED_DEV)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# A file's tests stay on one worker, because they share servers. tests/every_rule.py adds --every-rule.
test: lint
	$(BIN)/pytest -n 2 --dist loadfile --every-rule

# Boots whole nodes in namespaces of their own, so it needs root. MINOR=31 picks an older Kubernetes.
e2e: $(INSTALLED_DEV)
	$(BIN)/pytest tests/e2e

matrix: $(INSTALLED_DEV)
	$(BIN)/pytest tests/matrix

bench: $(INSTALLED_DEV)
	$(BIN)/python -m tools.bench

# Fails if we catch under 99% of what real API servers refuse, or refuse anything that they take.
differential: $(INSTALLED_DEV)
	$(BIN)/python -m tools.differential --minor 34 --minor 25 --count 5000 --seed $(SEED)
	$(BIN)/python -m tools.differential --kubeadm --minor 34 --minor 30 --count 500 --seed $(SEED)
	$(BIN)/python -m tools.differential.corefile --count 800 --seed $(SEED)
	$(BIN)/python -m tools.differential.kubelet --minor 34 --minor 30 --count 600 --seed $(SEED)
	$(BIN)/python -m tools.differential.kube_proxy --minor 34 --minor 30 --count 600 --seed $(SEED)
	$(BIN)/python -m tools.differential.scheduler --count 150 --seed $(SEED)

schemas: $(INSTALLED_DEV)
	$(BIN)/python -m tools.pack_schemas

docs: $(INSTALLED)
	$(BIN)/python -m tools.docs

# The target is pip, not python: a venv that failed for lack of python3-venv has only the latter.
$(BIN)/pip:
	@$(PYTHON) -m venv .venv >&2

$(INSTALLED): pyproject.toml | $(BIN)/pip
	@echo "Installing genmanifests into .venv" >&2
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable . >&2
	@$(BIN)/python -m compileall -q gen templates >&2
	@touch $@

$(INSTALLED_DEV): pyproject.toml | $(BIN)/pip
	@echo "Installing genmanifests and its development tools into .venv" >&2
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]' >&2
	@$(BIN)/python -m compileall -q gen templates >&2
	@touch $(INSTALLED) $@
