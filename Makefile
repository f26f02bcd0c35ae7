# Every target installs what it needs into .venv first.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint test-spark bench robustness browser

demo: browser
	$(BIN)/raq2sql fields examples/kettle.html
	$(BIN)/raq2sql records examples/shop.html
	$(BIN)/raq2sql run examples/delivery.raq examples/kettle.html

test: browser .venv/with-dev
	$(BIN)/pytest -q -n auto --dist loadfile

lint: .venv/with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

test-spark: browser .venv/with-dev .venv/with-spark
	@command -v java >/dev/null || scripts/install-debian default-jre-headless
	$(BIN)/pytest -q tests/spark

bench: browser .venv/with-bench
	@$(BIN)/python -m benchmarks.speed $(PAGES)

robustness: browser .venv/with-bench
	@$(BIN)/python -m benchmarks.robustness $(PAGES)

browser: .venv/installed
	@scripts/install-browser $(BIN)/python

.venv/installed: pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q --disable-pip-version-check -e .
	touch $@

.venv/with-%: .venv/installed
	$(BIN)/pip install -q --disable-pip-version-check -e '.[$*]'
	touch $@
