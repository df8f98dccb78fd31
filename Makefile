PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
INSTALL = $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test check studio

demo: $(VENV)/.installed
	$(BIN)/citebound run "How much do street trees reduce summer heat, and what helps them to keep cooling?" \
		--corpus examples/library --corpus-only --model none

test: $(VENV)/.installed-dev
	$(BIN)/pytest --quiet --numprocesses auto --dist loadgroup

check: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

studio: $(VENV)/.installed-studio
	CITEBOUND_ALLOWED_FOLDERS="$${CITEBOUND_ALLOWED_FOLDERS:-examples}" $(BIN)/langgraph dev

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

$(VENV)/.installed-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[$*]"
	touch $@
