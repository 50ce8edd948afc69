PYTHON ?= python3
BIN := .venv/bin
PACKAGES := analysis cli engine feeds kernels model_artifacts service training

.PHONY: demo test lint bench

demo: .venv/runtime
	$(BIN)/weakside demo

test: .venv/development
	$(BIN)/pytest -n 2 --dist loadfile

# mypy cannot follow package-dir, so it sees the checkout through a link named after the package.
lint: .venv/development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	view=$$(mktemp -d) && ln -s "$(CURDIR)" $$view/weakside && cd $$view && \
	  "$(CURDIR)/$(BIN)/mypy" --config-file "$(CURDIR)/pyproject.toml" --cache-dir "$(CURDIR)/.mypy_cache" \
	  $(PACKAGES:%=-p weakside.%); status=$$?; rm -r $$view; exit $$status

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
