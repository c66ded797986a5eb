# Installing and opening the lessons.
PYTHON ?= python3
BIN := .venv/bin
ENV := .venv/installed

.PHONY: lab env

lab: $(ENV) ## open the notebooks in JupyterLab
	$(BIN)/jupyter lab notebooks/00_start_here.ipynb --ServerApp.root_dir=. $(OPTIONS)

env: $(ENV) ## build .venv from requirements.lock

$(ENV): requirements.lock pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "need Python 3.11 or later: make PYTHON=...")'
	$(PYTHON) -m venv .venv
	@echo "Installing the locked packages and compiling; this takes a few minutes, once."
	$(BIN)/python -m pip install --quiet --no-deps --requirement requirements.lock --editable .
	$(BIN)/python -m helpers._compile
	@touch $@
