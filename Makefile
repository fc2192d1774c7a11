PYTHON ?= python3
BIN := .venv/bin

.PHONY: lesson setup test lint test-models captures stress bench gallery

lesson: setup ## the built-in lesson's video and slides, in renders/attention
	$(BIN)/attnviz render
	$(BIN)/attnviz slides

setup: .venv/installed

.venv/installed: pyproject.toml
	sh tools/system-packages.sh $(PYTHON)
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

test: setup
	$(BIN)/pytest -q -n auto

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

# On Linux, PyPI's torch brings gigabytes of CUDA. A CPU build that is installed first is kept.
.venv/models-installed: .venv/installed
	$(BIN)/python -m pip install --quiet 'torch==2.13.0' $(TORCH_FLAGS)
	$(BIN)/python -m pip install --quiet --editable '.[models]'
	touch $@

test-models: .venv/models-installed ## capture from real models; downloads them
	$(BIN)/pytest -q -m models

SENTENCE := The animal didn't cross the street because it was too

captures: .venv/models-installed ## remake the built-in lesson's captures
	$(BIN)/attnviz capture openai-community/gpt2 "$(SENTENCE) tired" \
		--layer 4 --head 3 --follow it --expect animal -o config/captures/gpt2-tired.json
	$(BIN)/attnviz capture google-bert/bert-base-uncased "$(SENTENCE) tired." \
		--layer 6 --head 10 --follow it --expect animal -o config/captures/bert-tired.json
	$(BIN)/attnviz capture google-bert/bert-base-uncased "$(SENTENCE) wide." \
		--layer 6 --head 10 --follow it --expect street -o config/captures/bert-wide.json
