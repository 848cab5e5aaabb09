PYTHON ?= python3
BIN := .venv/bin
DAYS := $(wildcard ../shared/data/streams/days)
PIP := pip
INSTALL := $(BIN)/python -m $(PIP) install --quiet --constraint constraints.txt --editable

# Or every process that a test starts would compile the package again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint docs surface

demo: .venv/.base
	$(BIN)/papertide demo $(if $(DAYS),--days $(DAYS))

test: .venv/.dev
	$(BIN)/pytest --numprocesses logical --maxprocesses 4 --dist worksteal

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.dev
	PYTHONPATH=tests $(BIN)/python -m docs.reference

surface: .venv/.dev
	PYTHONPATH=tests $(BIN)/python -m release.surface

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[dev]"
	touch $@ .venv/.base
