# `make run` and `make test` need only Python 3.11 or later. Everything else goes into .uv and .venv.

PYTHON ?= python3
SOURCES := pyproject.toml $(wildcard locale/*/LC_MESSAGES/*.po)

.PHONY: run test lint wheel messages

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

wheel: .uv/bin/uv
	.uv/bin/uv build --wheel

# Brings the catalogues up to the source. This one needs GNU gettext.
messages: .venv/dev.ready
	.venv/bin/python manage.py makemessages --settings tests.settings --locale fr --locale es \
		--add-location file --no-obsolete --ignore tests --ignore benchmarks

.venv/run.ready: $(SOURCES) | .uv/bin/uv
	.uv/bin/uv sync --compile-bytecode --no-dev --inexact
	@touch $@

.venv/scaled.ready: $(SOURCES) | .uv/bin/uv
	.uv/bin/uv sync --compile-bytecode --no-dev --inexact --extra scaled
	@touch $@

.venv/dev.ready: $(SOURCES) | .uv/bin/uv
	.uv/bin/uv sync --compile-bytecode
	@touch $@ .venv/run.ready

.uv/bin/uv:
	$(PYTHON) -m venv .uv
	.uv/bin/pip install --quiet --disable-pip-version-check uv
