# Needs Python 3.11 or newer. Everything else is installed into .venv, at the versions in constraints.txt.
PYTHON ?= $(shell for python in python3 python3.11 python3.12 python3.13 python3.14 python; do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$python && break; done)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
LINTERS := lint-ruff lint-types lint-js lint-imports
SIDE_BY_SIDE := --jobs=2 --keep-going --no-print-directory $(if $(filter output-sync,$(.FEATURES)),--output-sync)

.PHONY: setup demo quick test lint bench docs pictures browser screen postgres office-servers lowest windows quick-tests $(LINTERS) lint-wheel

setup: .venv/.dev browser screen postgres office-servers

demo: browser
	$(BIN)/showonce demo

# Lint, and the tests that need no browser, database server or download (tests/support/tiers.py).
quick: .venv/.dev
	@$(MAKE) $(SIDE_BY_SIDE) quick-tests $(LINTERS)

# A core that runs out of tests takes some of the other's.
test: setup
	$(BIN)/pytest -n 2 --dist worksteal $(ARGS)

lint: .venv/.dev
	@$(MAKE) $(SIDE_BY_SIDE) lint-types-Windows lint-types-Darwin $(LINTERS) lint-wheel

# The parts of `quick` and `lint`, which do their set-up.
quick-tests:
	$(BIN)/pytest -q -m "not slow" $(ARGS)

lint-types:
	$(BIN)/pyright --pythonplatform Linux

lint-types-%:
	$(BIN)/pyright --pythonplatform $*

lint-js:
	$(BIN)/python .ci/check_js.py

lint-imports:
	$(BIN)/lint-imports

lint-ruff:
	$(BIN)/ruff check
	$(BIN)/ruff format --check

lint-wheel:
	$(BIN)/python .ci/check_wheel.py

bench: setup
	$(BIN)/python -m benchmarks all --held-out
	$(BIN)/python -m benchmarks.trust
	$(BIN)/python -m benchmarks.trust --no-words
	$(BIN)/python -m benchmarks.miniwob --first-seed 100
	$(BIN)/python -m benchmarks.recording
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.direct speed
	$(BIN)/python -m benchmarks.direct ladder
	$(BIN)/python -m benchmarks.console
	$(BIN)/python -m benchmarks.chaos
	$(BIN)/python -m benchmarks.chaos --database sqlite --workers 1
	$(BIN)/python -m benchmarks.chaos.kills
	$(BIN)/python -m benchmarks.chaos.costs
	$(BIN)/python -m benchmarks.chaos.costs --database sqlite
	$(if $(RELOCATION),$(BIN)/python -m benchmarks.relocation $(RELOCATION))

docs: .venv/.core
	$(BIN)/showonce schema > docs/recipe.schema.json
	$(BIN)/python -m showonce.app.cli.reference > docs/cli.md

pictures: browser
	$(BIN)/python docs/pictures/make.py

browser: .venv/.core
	$(BIN)/showonce setup

# Some tests teach in a real window, on a virtual screen.
screen:
	@if [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null && ! { command -v Xvfb && command -v xdotool; } >/dev/null; \
	then apt-get update -qq; DEBIAN_FRONTEND=noninteractive apt-get install -y -qq xvfb xauth xdotool; fi

# The scheduler's tests start a server of their own, and are skipped where there is none.
postgres:
	@if [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null \
		&& ! { command -v initdb || ls /usr/lib/postgresql/*/bin/initdb; } >/dev/null 2>&1; \
	then apt-get update -qq; DEBIAN_FRONTEND=noninteractive apt-get install -y -qq postgresql; fi

# The tests of proxies and of mail by OAuth start their own too.
office-servers:
	@if [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null \
		&& ! ls /usr/sbin/squid /usr/lib/dovecot/imap /usr/lib/dovecot/submission >/dev/null 2>&1; \
	then apt-get update -qq; DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
		squid dovecot-imapd dovecot-submissiond; fi

# The quick tests, with the lowest declared version of each dependency.
lowest: .venv/.dev
	$(BIN)/python .ci/lowest.py $(ARGS)

# The quick tests and some commands, with Windows' Python under Wine.
windows: .venv/.dev
	.ci/wine.sh $(ARGS)

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "Showonce needs Python 3.11 or newer: make PYTHON=/path/to/python"; exit 1; }
	@# Debian ships Python's venv module as a package of its own.
	$(PYTHON) -m venv .venv || { [ "$$(id -u)" = 0 ] && apt-get update -qq \
		&& apt-get install -y -qq python3-venv && $(PYTHON) -m venv .venv; }

.venv/.core: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable .
	@# pip compiles what it copies, and an editable install copies nothing.
	$(BIN)/python -m compileall -q $(filter-out tests/ benchmarks/ docs/,$(wildcard */))
	@touch $@

.venv/.dev: .venv/.core
	@# uv installs this many packages in a fraction of pip's time.
	$(INSTALL) uv
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode --constraint constraints.txt \
		--editable '.[dev,local,voice]'
	@touch $@
