PYTHON ?= python3
# Through the interpreter, since a script's first line cannot name a path with spaces on every system.
VENV := .venv/bin/python
PIP := $(VENV) -m pip install --quiet --disable-pip-version-check

.PHONY: demo test lint neural

demo: .venv/installed
	$(VENV) -m emofuse run

test: .venv/installed-test
	$(VENV) -m pytest --numprocesses auto --dist loadfile

lint: .venv/installed-lint
	$(VENV) -m ruff check .
	$(VENV) -m ruff format --check .
	$(VENV) -m mypy
	.venv/bin/lint-imports --no-cache
	.venv/bin/snakefmt --check Snakefile workflow/rules
	$(VENV) -m snakemake --lint

neural: .venv/installed-neural

.venv/installed: envs/requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(PIP) --requirement envs/requirements.txt
	$(PIP) --no-deps --editable .
	touch $@

.venv/installed-%: envs/%.txt .venv/installed
	$(PIP) --requirement envs/requirements.txt --requirement $<
	touch $@
