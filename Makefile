PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt
# The build copies these into the package, so a change to any of them installs again.
BUILT_FROM := pyproject.toml constraints.txt models/build_hook.py \
	$(wildcard models/pretrained/*.py models/pretrained/*.json models/weights/*) $(shell find clients/web -type f)

.PHONY: run test lint

run: .venv/.run
	$(BIN)/druide serve $(ARGS)

test: .venv/.test
	$(BIN)/pytest $(ARGS)

lint: .venv/.test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: $(BUILT_FROM) | $(BIN)/python
	$(INSTALL) -e .
	touch $@

.venv/.test: $(BUILT_FROM) | $(BIN)/python
	$(INSTALL) -e '.[test,lint]'
	touch $@ .venv/.run
