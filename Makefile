PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet

.PHONY: lesson setup chromium test lint test-slow test-browser test-office test-voice test-models test-wheel stress bench gallery manual captures train

lesson: setup ## the built-in lesson's video and slides, in renders/attention
	$(BIN)/attnviz render
	$(BIN)/attnviz slides

setup: .venv/installed

.venv/installed: pyproject.toml
	sh tools/system-packages.sh $(PYTHON)
	$(PYTHON) -m venv .venv
	$(PIP) --editable '.[dev]'
	touch $@

test: setup
	$(BIN)/pytest -q -n auto --dist worksteal

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

test-slow: setup ## whole lectures, a few random lessons, and runs that are stopped or watched
	$(BIN)/pytest -q -n auto --dist worksteal -m slow

chromium: setup
	dpkg -s chromium-driver >/dev/null 2>&1 || sh tools/apt-install.sh chromium-driver
	$(PIP) 'selenium>=4.30'

# WebKit needs a display and GStreamer's H.264 decoder, whose libavcodec also serves Firefox.
BROWSERS := firefox-esr webkit2gtk-driver xvfb gstreamer1.0-libav

test-browser: chromium ## the deck and the lab in Debian's Chromium, Firefox and WebKit; the editor
	dpkg -s $(BROWSERS) >/dev/null 2>&1 || sh tools/apt-install.sh $(BROWSERS)
	$(PIP) 'marionette-driver>=3.7'
	$(BIN)/pytest -q -m 'browser and not models' -n 3 --dist loadgroup

OFFICE := pandoc texlive-latex-recommended texlive-pictures texlive-luatex lmodern libreoffice-impress

test-office: setup ## the Markdown in pandoc and LaTeX, and the PowerPoint file in LibreOffice
	dpkg -s $(OFFICE) >/dev/null 2>&1 || sh tools/apt-install.sh $(OFFICE)
	$(BIN)/pytest -q -m office

test-voice: setup ## speak with the real voices; downloads them
	command -v npm >/dev/null || sh tools/apt-install.sh npm
	$(PIP) --editable '.[voice]'
	$(BIN)/pytest -q -m voice

# On Linux, PyPI's torch brings gigabytes of CUDA. To avoid that, give the --index-url of
# PyTorch's CPU builds in TORCH_FLAGS.
.venv/models-installed: .venv/installed
	$(PIP) 'torch==2.13.0' $(TORCH_FLAGS)
	$(PIP) --editable '.[models]'
	touch $@

test-models: .venv/models-installed chromium ## capture from real models; downloads them
	$(BIN)/pytest -q -m models

test-wheel: setup ## install with pip and uv in clean environments, and resolve for Windows and macOS
	$(PIP) 'uv>=0.9'
	$(BIN)/pytest -q -m wheel

stress: setup ## audit 200 random lessons
	$(BIN)/pytest -q -n auto -m '' tests/lesson/test_formats.py tests/scenes/test_random_lessons.py

bench: setup ## the figures of docs/performance.md; BENCH="lectures decks" runs only those parts
	$(BIN)/python -m tools.bench $(BENCH)

gallery: chromium ## the README's pictures
	$(BIN)/python -m tools.gallery

manual: setup ## docs/reference.md, and the pictures of docs/widgets.md
	$(BIN)/python -m tools.manual

train: .venv/models-installed ## train the block of `transformer`, and the small model of `gpt`, again
	$(BIN)/python -m tools.train
	$(BIN)/python -m tools.train_small_model

SENTENCE := The animal didn't cross the street because it was too

captures: .venv/models-installed ## remake the built-in lessons' captures
	$(BIN)/attnviz capture openai-community/gpt2 "$(SENTENCE) tired" \
		--layer 4 --head 3 --follow it --expect animal -o config/captures/gpt2-tired.json
	$(BIN)/attnviz capture openai-community/gpt2 "$(SENTENCE)" \
		--layer 4 --head 3 --follow it --expect animal -o config/captures/gpt2-next.json
	$(BIN)/attnviz capture google-bert/bert-base-uncased "$(SENTENCE) tired." \
		--layer 6 --head 10 --follow it --expect animal -o config/captures/bert-tired.json
	$(BIN)/attnviz capture google-bert/bert-base-uncased "$(SENTENCE) wide." \
		--layer 6 --head 10 --follow it --expect street -o config/captures/bert-wide.json
	$(BIN)/attnviz senses google-bert/bert-base-uncased "eat an orange." "paint it orange." \
		--follow orange --sense fruit=apple,banana,pear,lemon,peach,grape \
		--sense colour=red,blue,green,yellow,purple,brown -o config/captures/orange.json
	$(BIN)/attnviz inspect openai-community/gpt2 "We named the robot Quimble. Everyone liked Qu" \
		--other "We named the robot Quandor. Everyone liked Qu" -o config/captures/gpt2-quimble.json
