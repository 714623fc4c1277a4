PYTHON ?= python3
CORES ?= all
BIN := .venv/bin
UV := $(BIN)/python -m uv

.PHONY: study install test lint lock

study: install
	$(BIN)/snakemake --cores $(CORES)

install: .venv/installed

test: install
	$(BIN)/pytest -n 2 --dist loadgroup

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakemake --lint

lock:
	$(UV) pip compile pyproject.toml --all-extras --group dev --universal --python-version 3.11 \
		--generate-hashes --no-header --no-annotate --quiet --output-file requirements.lock

# Bytecode is compiled here because every Snakemake job starts a new interpreter.
.venv/installed: pyproject.toml requirements.lock
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet $$(grep -o '^uv==[0-9.]*' requirements.lock)
	$(UV) pip install --quiet --compile-bytecode --require-hashes --requirements requirements.lock
	$(UV) pip install --quiet --no-deps --editable .
	$(BIN)/python -m compileall -q src
	touch $@
