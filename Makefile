PYTHON ?= python3
VENV ?= .venv
# Set it to nothing, with a new VENV, to install the latest release of every package.
CONSTRAINTS ?= constraints.txt
WORKING_COPY ?= my-notebooks
# The defaults of `make assignment` and `make grades`. See book/appendix/course-materials.md.
NAME = assignment
ASSIGNMENT = assignments/$(NAME)
SUBMISSIONS = $(ASSIGNMENT)/submissions
GRADES = $(ASSIGNMENT)/grades.csv
# Unexpanded, so that a seed may contain a dollar sign.
override export SEED := $(value SEED)
BIN := $(VENV)/bin
ENV := $(VENV)/.installed
GRADING_ENV := $(VENV)/.installed-grading
# One BLAS thread for each worker: the idle threads of several workers would spin on the same cores.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4
CHECK_VERSION := -c "import sys; sys.exit(sys.version_info < (3, 15))"

.PHONY: slides exercises assignment grades install-grading
.PHONY: book lab lab-source notebooks pdf test test-formulas test-site test-install lint tidy bench constraints clean

book: test-formulas  ## Build the website into _build/html
	$(BIN)/jupyter-book build . --warningiserror --nitpick --keep-going

lab: $(ENV)  ## Open your own copy of the chapters as notebooks
	$(BIN)/python -m tools.notebooks --working-copy "$(WORKING_COPY)"
	$(BIN)/jupyter lab --LabApp.app_settings_dir=book/_lab/reader $(LAB_FLAGS) "$(WORKING_COPY)/index.ipynb"

lab-source: $(ENV)  ## Open the chapters' text files as notebooks, to edit the book
	$(BIN)/jupyter lab --LabApp.app_settings_dir=book/_lab $(LAB_FLAGS) book/index.md

notebooks: $(ENV)  ## Write the student and the full edition into _build/notebooks
	$(BIN)/python -m tools.notebooks

pdf: book  ## Print the book to _build/book.pdf
	$(BIN)/python -m tools.pdf

slides: book  ## Build the website, which includes a deck for each chapter
	@echo "Open _build/html/slides/index.html"

exercises: $(ENV)  ## List the labels of the exercises
	@$(BIN)/python -m tools.assignment list $(if $(PRIVATE),--private "$(PRIVATE)")

assignment: $(GRADING_ENV)  ## Write assignments/NAME from EXERCISES="label label:points" and SEED
	$(BIN)/python -m tools.assignment make "$(ASSIGNMENT)" "$(EXERCISES)" $(if $(PRIVATE),--private "$(PRIVATE)")

grades: $(GRADING_ENV)  ## Run the notebooks in SUBMISSIONS, and write their grades to GRADES
	$(BIN)/python -m tools.assignment grade "$(ASSIGNMENT)/autograder.zip" "$(SUBMISSIONS)" "$(GRADES)" \
	  $(addprefix --timeout ,$(TIMEOUT)) $(addprefix --memory ,$(MEMORY))

install-grading: $(GRADING_ENV)  ## Install otter-grader, without which its tests are skipped

test: $(ENV)  ## Run the unit tests, the doctests, the formulas and every chapter
	$(PYTEST) --dist loadfile --no-loadscope-reorder

test-formulas: $(ENV)  ## Evaluate the formulas in the chapters' TeX
	$(PYTEST) --dist loadfile -q tests/book/formulas

test-site: book  ## Test the built site and JupyterLab in a browser
	$(PYTEST) --dist worksteal -m site tests/book

test-install: $(ENV)  ## Install mlcore elsewhere, from a wheel and from git
	$(BIN)/python -m pytest -m install tests/test_install.py

lint: $(ENV)  ## Check style and types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

tidy: $(ENV)  ## Format the code, and write the chapters as JupyterLab saves them
	$(BIN)/ruff format .
	$(BIN)/python tools/tidy.py book/*.md book/appendix/*.md

bench: $(ENV)  ## Time mlcore beside its peers
	$(BIN)/python -m benchmarks $(ONLY)

constraints: $(ENV)  ## Pin the latest release of every package, for all platforms
	echo ".[grading]" | \
	  $(BIN)/uv pip compile requirements.txt - --universal --python $(BIN)/python --upgrade --quiet \
	  --no-emit-package mlcore --no-annotate --custom-compile-command "make constraints" \
	  --output-file constraints.txt

clean:  ## Remove the built site and its cache
	rm -rf _build book/reference $(patsubst %,book/appendix/%.md,glossary results subjects)

$(ENV): requirements.txt pyproject.toml $(CONSTRAINTS)
	@test -x $(BIN)/python || $(PYTHON) $(CHECK_VERSION) || \
	  { echo "Python 3.15 or later is needed. Try: make PYTHON=python3.15"; exit 1; }
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	@$(BIN)/python $(CHECK_VERSION) || \
	  { echo "$(VENV) has a Python older than 3.15. Delete it, and run make again."; exit 1; }
	$(BIN)/python -m pip install -r requirements.txt $(addprefix -c ,$(CONSTRAINTS))
	touch $@

$(GRADING_ENV): $(ENV)
	$(BIN)/python -m pip install -e ".[grading]" $(addprefix -c ,$(CONSTRAINTS))
	touch $@
