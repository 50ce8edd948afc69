PYTHON ?= python3
BIN := .venv/bin
PACKAGES := analysis cli engine feeds kernels model_artifacts service training
NODE_PACKAGES := typescript@5.9.3 openapi-typescript@7.13.0
NODE_BIN := .venv/node/node_modules/.bin

.PHONY: demo test lint lint-page bench

demo: .venv/runtime
	$(BIN)/weakside demo

test: .venv/development
	$(BIN)/pytest -n 2 --dist loadfile

# mypy cannot follow package-dir, so it sees the checkout through a link named after the package.
lint: .venv/development lint-page
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	view=$$(mktemp -d) && ln -s "$(CURDIR)" $$view/weakside && cd $$view && \
	  "$(CURDIR)/$(BIN)/mypy" --config-file "$(CURDIR)/pyproject.toml" --cache-dir "$(CURDIR)/.mypy_cache" \
	  $(PACKAGES:%=-p weakside.%); status=$$?; rm -r $$view; exit $$status

# The page is checked against types made from the service's own description.
lint-page: .venv/development .venv/node/installed
	mkdir -p build
	$(BIN)/python -c 'import json, weakside.service.app as app; print(json.dumps(app.describe()))' > build/openapi.json
	$(NODE_BIN)/openapi-typescript build/openapi.json --root-types --root-types-no-schema-prefix -o build/openapi.d.ts
	$(NODE_BIN)/tsc -p service/static

bench: .venv/benchmarks
	$(BIN)/python -m benchmarks

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/runtime: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -e .
	touch $@

.venv/development: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install -q -c constraints.txt -e '.[train,test,lint]'
	touch $@ .venv/runtime

.venv/benchmarks: .venv/development
	$(BIN)/pip install -q -c constraints.txt -e '.[bench]'
	touch $@

.venv/node/installed: Makefile | $(BIN)/python
	npm install --silent --ignore-scripts --no-save --no-package-lock --prefix .venv/node $(NODE_PACKAGES)
	touch $@
