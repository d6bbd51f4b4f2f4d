PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo run test format docs

demo: .venv/.run
	$(BIN)/kkini demo $(ARGS)

run: .venv/.run
	@$(BIN)/kkini run

test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n auto --dist loadgroup --no-loadscope-reorder $(ARGS)

format: .venv/.dev
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

docs: .venv/.run
	$(BIN)/python -m lifecycle.diagram > docs/states.md

# The wheel, in an environment of its own, run from outside the checkout.
CLEAN := .venv-clean
INSTALLED := cd / && "$(CURDIR)/$(CLEAN)/bin/python" -I -m
RECEIPT = $(INSTALLED) kkini.rehearsal.receipts $(1) "$(CURDIR)" "$(CURDIR)/dist"
EVIDENCE := "$(CURDIR)/evidence"
define REHEARSE
$(INSTALLED) kkini.rehearsal.smoke
$(INSTALLED) kkini rehearse --dist "$(CURDIR)/dist" --out $(EVIDENCE)
endef

.PHONY: wheel rehearse gate

wheel: .venv/.dev
	rm -rf dist $(CLEAN)
	$(BIN)/hatchling build --target wheel
	$(BIN)/python -m venv --without-pip $(CLEAN)
	$(BIN)/pip --python $(CLEAN) install --quiet --disable-pip-version-check --no-compile -c requirements.txt dist/*.whl
	$(call RECEIPT,build)

rehearse: wheel
	$(REHEARSE)

gate: wheel
	$(call RECEIPT,tests)
	$(REHEARSE)
	$(INSTALLED) kkini verify $(EVIDENCE)
	$(INSTALLED) kkini provenance $(EVIDENCE) --out $(EVIDENCE)/checks/provenance.json
	$(INSTALLED) kkini gate $(EVIDENCE)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "kkini needs Python 3.11 or newer. Name one with PYTHON=...")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/.run: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check -c requirements.txt -e .
	@touch $@

.venv/.dev: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check -c requirements.txt -e '.[dev]'
	@touch $@ .venv/.run

.PHONY: simulate flurries soak

simulate: .venv/.run
	$(BIN)/python -m bench.reliability.simulate $(ARGS)

flurries: .venv/.run
	$(BIN)/python -m bench.reliability.flurries $(ARGS)

soak: .venv/.run
	$(BIN)/python -m bench.reliability.soak $(ARGS)

.PHONY: bench

bench: .venv/.bench
	$(BIN)/python -m bench.speed $(ARGS)

.venv/.bench: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check -c requirements.txt -e '.[bench]'
	@touch $@ .venv/.run
