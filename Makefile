VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
BIN := .venv/bin

.PHONY: run test check format lock pipeline

run: pipeline ## Start the server and a worker. Pass options as in: make run ARGS="--port 8001"
	@exec $(BIN)/python manage.py serve --demo $(ARGS)

test: .venv/requirements-dev.installed pipeline
	$(BIN)/python -m pytest $(ARGS)

check: .venv/requirements-dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings

format: .venv/requirements-dev.installed
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

lock: .venv/requirements-dev.installed ## Pin what pyproject.toml asks for
	$(BIN)/uv pip compile --quiet --universal --no-annotate --custom-compile-command "make lock" pyproject.toml -o requirements.txt
	$(BIN)/uv pip compile --quiet --universal --no-annotate --custom-compile-command "make lock" --group dev -c requirements.txt -o requirements-dev.txt

# Labelling needs no parser, so a failed download does not stop the start. Training tries it again.
pipeline: .venv/requirements.installed .venv/importable
	-@$(BIN)/python -m classify.linguistics.pipeline

.venv/requirements-dev.installed: .venv/requirements.installed

# So that a script in any folder can load a downloaded model with this environment's Python.
.venv/importable: .venv/python-$(VERSION)
	@pwd > "$$($(BIN)/python -c 'import site; print(site.getsitepackages()[0])')/towards.pth"
	@touch $@

.venv/%.installed: %.txt .venv/python-$(VERSION)
	@echo "Installing $< into .venv. This takes a few minutes, once."
	@$(BIN)/python -m pip install --quiet --disable-pip-version-check -r $<
	@touch $@

# Named after the version, so that an environment of an older Python is built again.
.venv/python-$(VERSION):
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14))' || { echo "Towards needs Python 3.14. Name it as in: make run PYTHON=/path/to/python3.14"; exit 1; }
	$(PYTHON) -m venv --clear .venv
	@touch $@
