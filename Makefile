PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
READY := .venv/.ready

.PHONY: demo test lint

demo: $(READY)
	$(BIN)/agent run --device demo "open Settings, tap Display and turn on Dark theme"

test: $(READY)
	$(BIN)/agent models
	@# Many tests start the command, which would compile itself each time where Python writes no bytecode.
	$(BIN)/python -m compileall -q agent devices grounding tasks
	@# And each worker would compile every test file.
	PYTHONDONTWRITEBYTECODE= $(BIN)/python -m pytest --collect-only -qq >/dev/null || true
	@# Tests mostly wait, so there are more workers than cores, and no worker spreads its arithmetic over threads.
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 OPENCV_FOR_THREADS_NUM=1 \
		$(BIN)/python -m pytest -n 8 --dist worksteal --durations 20

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
