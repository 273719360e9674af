PYTHON ?= python3
BIN := .venv/bin

.PHONY: report test lint pytest verdicts docs picture lock clean

report: .venv/.installed
	$(BIN)/fitreport run config/config.yaml --out results

test: .venv/.installed
	$(MAKE) --no-print-directory -j 2 lint pytest

lint: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/snakefmt --check Snakefile workflow/Snakefile workflow/rules
	$(BIN)/mypy
	$(BIN)/lint-imports

# Many tests start Python, and with no bytecode each would compile the package again.
pytest: .venv/.installed
	PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -q -n 2

verdicts: .venv/.installed
	$(BIN)/python benchmarks/verdict_rates.py

docs: .venv/.installed
	$(BIN)/python docs/generate.py

# The README's picture of page one. Needs Poppler.
picture: report
	pdftoppm -png -singlefile -r 98 results/report.pdf docs/report

.venv/.installed: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "fitreport needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -r requirements.txt
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-deps --editable .
	touch $@

# Needs uv. Pins for every platform, in a file that names no package index.
lock:
	uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-annotate \
		--custom-compile-command "make lock" pyproject.toml --output-file requirements.txt

clean:
	rm -rf results/*
