ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
PLATFORMS := If pip found no torch or numba, they have no wheel for this machine. They have them for Python 3.11 to \
3.15 on Linux with glibc 2.28 or later, on Windows for x86-64, and on Apple silicon (macOS 13: up to Python 3.14). \
There are none for Intel Macs. To try another Python, delete .venv and run: make PYTHON=python3.13

.PHONY: train test quick lint docs bench pyodide

# Such as: make train ARGS="connect4 --minutes 4"
train: .venv/installed
	$(BIN)/python -m rl.train $(ARGS)

test: .venv/installed-dev pyodide
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder $(ARGS)

quick: .venv/installed-dev
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile -m "not slow" $(ARGS)

# The tests of exported pages run rules in this copy. Without npm they skip.
pyodide:
	@[ -d node_modules/pyodide ] || ! command -v npm >/dev/null || npm install --silent --no-save --prefix . pyodide@314.0.8

docs: .venv/installed-dev
	$(BIN)/python -m docs.generate

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev .venv-bench/installed
	$(BIN)/python -m benchmarks.training
	$(BIN)/python -m benchmarks.selfplay
	$(BIN)/python -m benchmarks.parallel

.venv/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.exit("Nought needs Python 3.11 or later, as in: make PYTHON=python3.12" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | .venv/pyvenv.cfg
	@echo "Installing into .venv. The first time takes a few minutes."
	@$(INSTALL) --editable . || { echo "$(PLATFORMS)" >&2; exit 1; }
	touch $@

.venv/installed-dev: .venv/installed
	$(INSTALL) --editable ".[dev]"
	touch $@

.venv-bench/installed: benchmarks/requirements.txt
	$(PYTHON) -m venv .venv-bench
	.venv-bench/bin/python -m pip install --quiet --requirement $<
	touch $@
