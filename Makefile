PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
PAPERS = $(filter-out quickstart multiclass benchmark,$(basename $(notdir $(sort $(wildcard configs/*.yaml)))))
COMPILE = $(BIN)/python -m compileall -q imbal && $(BIN)/python -c "from imbal.trees.kernels import load_kernels; load_kernels(); load_kernels(n_classes=3); import imbal.trees.scoring_chains, imbal.trees.tree_shap"
PYTEST = $(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadgroup

.PHONY: demo test test-quick lint docs reproduce study bench
.DELETE_ON_ERROR:

demo: $(VENV)/.base
	$(BIN)/imbal run configs/quickstart.yaml

test: $(VENV)/.with-test $(VENV)/.with-cluster $(VENV)/.smote-variants
	$(COMPILE)
	$(PYTEST)

test-quick: $(VENV)/.with-test $(VENV)/.with-cluster
	$(COMPILE)
	$(PYTEST) -m "not slow"

lint: $(VENV)/.with-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: $(VENV)/.with-docs
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env --conf-dir docs --doctree-dir build/doctrees . build/site
	@echo "Open build/site/index.html"

# Finished cells are reused. To start from nothing: make reproduce FLAGS=--fresh
reproduce: $(VENV)/.base
	@set -e; for paper in $(PAPERS); do \
	  $(BIN)/imbal run configs/$$paper.yaml $(FLAGS) > /dev/null; \
	  $(BIN)/imbal table results/$$paper --detail --format markdown > results/$$paper/tables.md; \
	  $(BIN)/imbal verify results/$$paper --detail --format markdown > results/$$paper/verdicts.md; \
	done
	$(BIN)/imbal verify results

study: $(VENV)/.base
	$(BIN)/imbal run configs/benchmark.yaml --out study $(FLAGS) > /dev/null
	$(BIN)/imbal table study/benchmark --format markdown --rows datasets --no-sd > study/benchmark/tables.md

bench: $(VENV)/.with-bench $(VENV)/.with-onnx $(VENV)/.smote-variants $(VENV)/.imbalanced-ensemble $(VENV)/.autogluon
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/quality.py
	IMBENS_PYTHON=$(VENV)/imbens/bin/python $(BIN)/python benchmarks/agreement.py
	$(BIN)/python benchmarks/scale.py
	$(BIN)/python benchmarks/defaults.py
	AUTOGLUON_PYTHON=$(VENV)/autogluon/bin/python $(BIN)/python benchmarks/raw_tables.py
	$(BIN)/python benchmarks/additive.py
	$(BIN)/python benchmarks/comparing.py
	$(BIN)/python benchmarks/reasons.py
	$(BIN)/python benchmarks/cleaners.py
	$(BIN)/python benchmarks/levels.py
	$(BIN)/python benchmarks/goals.py
	$(BIN)/python benchmarks/drift.py
	$(BIN)/python benchmarks/difficulty.py
	$(BIN)/python benchmarks/oversampling.py
	$(BIN)/python benchmarks/segments.py
	$(BIN)/python benchmarks/onnx_files.py

$(VENV)/.base: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install -q -e .
	touch $@

# It would bring TensorFlow and MKL, of which the tests need neither.
$(VENV)/.smote-variants: $(VENV)/.with-test
	$(BIN)/pip install -q metric-learn minisom seaborn
	$(BIN)/pip install -q --no-deps smote-variants
	touch $@

# It pins an older scikit-learn, so it gets an environment of its own.
$(VENV)/.imbalanced-ensemble: $(VENV)/.base
	$(PYTHON) -m venv $(VENV)/imbens
	$(VENV)/imbens/bin/pip install -q imbalanced-ensemble==0.2.3
	touch $@

# It pins an older pandas, so it too gets an environment of its own.
$(VENV)/.autogluon: $(VENV)/.base
	$(PYTHON) -m venv $(VENV)/autogluon
	$(VENV)/autogluon/bin/pip install -q "autogluon.tabular[lightgbm,catboost,xgboost]==1.6.3"
	touch $@

$(VENV)/.with-%: $(VENV)/.base
	$(BIN)/pip install -q -e ".[$*]"
	touch $@
