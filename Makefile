# `make run` and `make test` need only Python 3.11 to 3.14. Everything else goes into .uv and .venv.
# To use another Python than python3: make run PYTHON=python3.13

PYTHON ?= python3
SOURCES := pyproject.toml $(wildcard locale/*/LC_MESSAGES/*.po)
# Unlike `uv sync`, this picks versions that have wheels for this very system.
INSTALL := .uv/bin/uv pip install --python .venv --compile-bytecode --only-binary :all: --no-binary longthread
CHECK_PYTHON := $(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 15) or sys.exit("Longthread needs Python 3.11 to 3.14, and this is %d.%d. Name another, as in: make run PYTHON=python3.13" % sys.version_info[:2])'
UNSUPPORTED := { echo "Longthread could not be installed. If the network is up, see README.md for the systems that it supports." >&2; exit 1; }

.PHONY: run test lint platforms wheel messages python

run: .venv/$(if $(DATABASE_URL),scaled,run).ready
	@.venv/bin/longthread $(ARGS)

test: .venv/dev.ready
	.venv/bin/pytest --numprocesses auto $(ARGS)

lint: .venv/dev.ready
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	.venv/bin/lint-imports
	.venv/bin/python manage.py makemigrations --check --dry-run --settings tests.settings

# Checks that every system and Python that README.md names has wheels for all dependencies.
platforms: .uv/bin/uv
	.ci/platforms

wheel: .uv/bin/uv
	.uv/bin/uv build --wheel

# Brings the catalogues up to the source. This one needs GNU gettext.
messages: .venv/dev.ready
	.venv/bin/python manage.py makemessages --settings tests.settings --locale fr --locale es \
		--add-location file --no-obsolete --ignore tests --ignore benchmarks

.venv/run.ready: $(SOURCES) .venv/python.ready
	@$(INSTALL) --editable . || $(UNSUPPORTED)
	@touch $@

.venv/scaled.ready: $(SOURCES) .venv/python.ready
	@$(INSTALL) --editable '.[scaled]' || $(UNSUPPORTED)
	@touch $@

.venv/dev.ready: $(SOURCES) .venv/python.ready
	@$(INSTALL) --editable . --group dev || $(UNSUPPORTED)
	@touch $@ .venv/run.ready

# Makes .venv, and makes it anew when PYTHON= names another version than the one it has.
.venv/python.ready: $(if $(filter file,$(origin PYTHON)),,python) | .uv/bin/uv
	@[ "$$(.venv/bin/python -V 2>/dev/null)" = "$$($(PYTHON) -V)" ] || { \
		$(CHECK_PYTHON) && .uv/bin/uv venv --quiet --clear --python "$$(command -v $(PYTHON))"; }
	@[ -f $@ ] || touch $@

.uv/bin/uv:
	@$(CHECK_PYTHON)
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet --disable-pip-version-check uv
