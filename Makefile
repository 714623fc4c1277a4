PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
UV := $(BIN)/python -m uv --quiet
LOCK := $(UV) pip compile pyproject.toml --universal --python-version 3.11 --generate-hashes --no-header --no-annotate
CONDA := $(shell command -v micromamba || command -v mamba || command -v conda)

.PHONY: study findings traces install test lint lock benchmark

study: install
	$(BIN)/snakemake --cores $(CORES)

# The README's findings, docs/findings.md and its figures.
findings: study
	$(BIN)/python docs/write_findings.py

# Replace the package's recording, which needs Valgrind and 20 minutes. Say what it ran: make traces NOTE="..."
traces: install
	$(BIN)/predictability record --output src/predictability/processor/traces.parquet --note "$$NOTE"

install: .venv/installed

test: install
	$(BIN)/pytest -n 2 --dist loadgroup

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	.ci/lint-workflow

lock:
	$(LOCK) --extra slurm --group dev --output-file requirements.lock
	$(LOCK) --group peers --output-file benchmarks/requirements.lock

# R is compared too if it is on PATH, or if a conda client is there to install it.
benchmark: .venv-peers/installed $(if $(shell command -v Rscript),,$(if $(CONDA),.venv-r/bin/Rscript))
	PATH="$$PATH:$(CURDIR)/.venv-r/bin" .venv-peers/bin/python benchmarks/peers.py

# Bytecode is compiled here because every Snakemake job starts a new interpreter.
.venv/installed: pyproject.toml requirements.lock
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet $$(grep -o '^uv==[0-9.]*' requirements.lock)
	$(UV) pip install --compile-bytecode --require-hashes --requirements requirements.lock
	$(UV) pip install --no-deps --editable .
	$(BIN)/python -m compileall -q src
	touch $@

.venv-peers/installed: benchmarks/requirements.lock | .venv/installed
	$(UV) venv --allow-existing --python $(BIN)/python .venv-peers
	$(UV) pip install --python .venv-peers --require-hashes --requirements $<
	$(UV) pip install --python .venv-peers --no-deps --editable .
	touch $@

.venv-r/bin/Rscript:
	$(CONDA) create --yes --quiet --prefix ./.venv-r --override-channels --channel conda-forge r-forecast
