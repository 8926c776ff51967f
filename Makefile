# ICU has no wheel for Python 3.15 yet, so the version in .python-version comes first.
PYTHON ?= $(shell command -v python$$(cat .python-version) || echo python3)
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --constraint constraints.txt --editable
# Two files at a time, with a thread each: the models' threads would otherwise wait on each other.
PYTEST = OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 2 --dist loadfile \
	--no-loadscope-reorder

.PHONY: demo install test test-quick lint docs

demo: install
	$(BIN)/lexiplug demo $(ARGS)

install: $(VENV)/.installed

test: $(VENV)/.installed-dev
	$(PYTEST) $(ARGS)

# Leaves out the tests that load a real model, train one, or build the wheel.
test-quick: $(VENV)/.installed-dev
	$(PYTEST) -m 'not slow' $(ARGS)

docs: install
	$(BIN)/python docs/commands.py

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14) and "lexiplug needs Python 3.14: make PYTHON=python3.14 ...")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) .
	touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[dev]'
	touch $@ $(VENV)/.installed
