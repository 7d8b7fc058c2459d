from pathlib import Path

import pytest
from helpers import frame

import imbal
from imbal import InputError
from imbal.config import load_config
from imbal.config.shipped import shipped_configs

START = "datasets: [breast-cancer]\nmethods:\n"


def load(text):
    Path("c.yaml").write_text(text)
    return load_config("c.yaml")


def method(entry):
    return load(f"{START}  M: {entry}").methods[0]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("arif", r"c.yaml:3:3: methods.M.use: there is no method 'arif'. Did you mean 'arirf'\?"),
        ("{use: arirf, alpa: 1}", r"c.yaml:3:19: methods.M.alpa: .* Did you mean 'alpha'\?"),
        ("{use: arirf, size: 0}", "methods.M.size: must be a whole number"),
        ("{use: arirf, alpha: [1, 2, 3]}", "range"),
        ("{use: cart, max_dept: 3}", "Did you mean 'max_depth'"),
        ("{sampler: smot, learner: cart}", "Did you mean 'smote'"),
        ("{samplr: smote, learner: cart}", "Did you mean 'sampler'"),
        ("smote", "It is a sampler"),
        ("hist-gradient-boosting", "Did you mean 'gradient-boosting'"),
        ("{sampler: rus, learner: cart, random_state: -1}", "methods.M.random_state: must be a whole number"),
        (
            "{use: imblearn.ensemble.BalancedBaggingClassifier, sampler: {use: smote}, sampling_strategy: 0.5}",
            "Give the sampler a `ratio`",
        ),
        ("{sampler: rus-once, learner: cart}", "Add `ensemble: bagging`"),
        ("{sampler: rus-once, learner: cart, ensemble: {use: bagging, size: 3}}", "Remove size"),
        ("{sampler: {use: smote, ratio: 1, alpha: 1}, learner: cart}", "Give one of them"),
        ("{use: sklearn.svm.SVC, C: -1}", "'C' parameter"),
        ("{use: sklearn.svm.SVC, kernal: rbf}", "Did you mean 'kernel'"),
        ("{sampler: {use: enn, n_neighbors: none}, learner: cart}", "'n_neighbors' parameter"),
        ("{use: cart, threshold: {metric: auc}}", "threshold cannot use 'auc'"),
        ("{use: cart, tune: {grid: {max_depth: [1, x]}}}", "max_depth: must be a whole number"),
        ("{use: cart, sweep: {max_depth: 3}}", "must be a list"),
        ("{use: cart, sweep: {max_depth: [1, 1]}}", "two rows are labelled"),
        ("{use: cart, threshold: f1, tune: {grid: {threshold.metric: [f1]}}}", "cannot be tuned"),
        ("{use: matching-clustering, clusters: [spam, ok]}", "clusters must be .*'positive'"),
        ("{sampler: {use: smote-enn, smote: {use: smote}}, learner: cart}", "Give a class's import path"),
        ("cart\nclaims: [{says: So, metric: auc, method: M, value: 1}]", "such as 1.00"),
        ("{use: cart, threshold: {precision: 80}}", "threshold.precision: must be a number above 0 and at most 1"),
        ("{use: cart, threshold: {precision: 0.8, recall: 0.9}}", "two rules"),
        ("{use: cart, threshold: 1.5}", "less than or equal to 1"),
        ("{use: cart, calibration: platt}", "'sigmoid' or 'isotonic'"),
        ("{learner: cart, on_failure: none}", "goes with a sampler"),
        ("cart\ngrid: {samplers: {S: smot}, learners: [cart]}", r"c.yaml:4:19: grid.samplers.S.use: .*'smote'"),
        ("cart\nconditions: {noise: [0.1]}", "Did you mean 'label_noise'"),
        ("cart\nmetrics: [os.path]", "is not a function"),
        ("{best_of: [N]}", "no method 'N'"),
        ("cart\n  M: knn", "c.yaml:4:3: 'M' also stands on line 3"),
        ("cart\nprotocol: {use: cv, fold: 3}", "c.yaml:4:21: protocol.fold: .*Did you mean 'folds'"),
        ("cart\nprotocol: {use: holdout, folds: 3}", "holdout has no 'folds'"),
        ("cart\nmetrics: [gmaen]", "Did you mean 'gmean'"),
        ("cart\nname: ../up", "cannot hold a slash"),
        ("cart\n\tseed: 1", "c.yaml:4:1: .*not tabs"),
        ("cart\nseed:\xa01\nname: a", "Line 4 has a no-break space"),
        ("cart\nseed：1\nname: a", "Line 4 has a fullwidth colon"),
        ("cart.", "Did you mean 'cart'"),
        ("ｃａｒｔ", "Did you mean 'cart'"),
        ("!!python/object/apply:os.getcwd []", "tags are not read"),
    ],
)
def test_a_fault_gets_its_place_and_its_mend(entry, message):
    with pytest.raises(InputError, match=message):
        method(entry)


def test_all_faults_are_told_at_once():
    with pytest.raises(InputError) as error:
        load("datasets: [ecolli]\nsede: 1\nmethods: {A: cat, B: {use: knn, k: 0}}")
    assert len(str(error.value).splitlines()) == 4


@pytest.mark.parametrize("path", ["own.NoClassifier", "os.getcwd", "sklearn.cluster.KMeans", "sklearn.svm.SVR"])
def test_anything_else_at_an_import_path_is_refused_and_not_called(own_classes, path):
    with pytest.raises(InputError, match="is not a classifier class"):
        method(path)
    with pytest.raises(InputError, match="is not a sampler class"):
        method(f"{{sampler: {path}, learner: cart}}")
    assert not Path("was-called").exists()


def test_names_are_the_text_as_written_and_parameters_are_numbers():
    config = load(
        "name: 010\nseed: 010\ndatasets: [{path: a.csv, name: no, target: 01, positive: [+1, yes, 1.0, null]}]\n"
        "methods: {no: {use: logistic, C: 1e-3}, 1.50: cart}"
    )
    entry = config.settings.datasets[0]
    assert (config.settings.name, config.settings.seed, entry.name, entry.target) == ("010", 10, "no", "01")
    assert entry.positive == ["+1", "yes", "1.0", "null"]
    assert [m.label for m in config.methods] == ["no", "1.50"]
    assert config.methods[0].recipe.C == 0.001


def test_a_sweep_gives_a_row_per_value():
    swept = load(START + "  S: {use: arirf, sweep: {alpha: [0.2, [0.2, 0.5]]}}").methods
    assert [m.label for m in swept] == ["S (alpha=0.2)", "S (alpha=[0.2, 0.5])"]


def test_a_sweep_reaches_nested_parts():
    nested = load(
        START + "  S: {sampler: [smote, rus], learner: logistic, sweep: {sampler.1.k: [2], learner.C: [3, 4]}}"
    )
    assert [(m.recipe.sampler.steps[0].k, m.recipe.learner.C) for m in nested.methods] == [(2, 3), (2, 4)]


def test_options_that_the_compiled_tree_lacks_go_to_scikit_learns():
    tree = method("{use: cart, criterion: entropy, max_depth: 2, class_weight: ratio}").recipe
    assert (tree.options, tree.class_weight) == ({"criterion": "entropy", "max_depth": 2}, "ratio")


def test_a_librarys_class_takes_a_sampler():
    entry = "{use: imblearn.ensemble.BalancedBaggingClassifier, sampler: {use: near-miss, version: 2}}"
    made = method(entry).recipe.blueprint.build(seed=0)
    assert (type(made.sampler).__name__, made.sampler.version) == ("NearMiss", 2)


def test_a_grid_has_a_method_per_pair_and_puts_inner_folds_around_the_sampler():
    config = load(
        "datasets: [breast-cancer]\ngrid:\n  samplers: {None: none, SMOTE: {use: smote, k: 3}}\n"
        "  learners: {CART: cart, kNN: {use: knn, threshold: f1, tune: {grid: {k: [1, 3]}}}}"
    )
    plain, _, sampled, tuned = config.methods
    assert [m.label for m in config.methods] == ["None + CART", "None + kNN", "SMOTE + CART", "SMOTE + kNN"]
    assert plain.recipe == sampled.recipe.learner
    assert tuned.coordinates == {"sampler": "SMOTE", "learner": "kNN"}
    assert [(c.recipe.sampler.k, c.recipe.learner.k) for c in tuned.recipe.candidates] == [(3, 1), (3, 3)]
    assert tuned.decision.goal.metric == "f1"


def alias_bomb(merge):
    item = "{{<<: [*a{0}, *a{0}, *a{0}]}}" if merge else "[*a{0}, *a{0}, *a{0}]"
    return "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {item.format(n)}\n" for n in range(30))


@pytest.mark.parametrize(
    "text",
    [
        *(alias_bomb(False), alias_bomb(True), "a: &a [*a]", "a: " + "[" * 5000, "#" * 1_000_001),
        START + f"  M: {{use: arirf, sweep: {{size: &v {list(range(1, 200))}, k: *v}}}}",
        START + f"  M: {{use: arirf, sweep: {{size: &v {list(range(1, 9001))}}}, tune: {{grid: {{k: *v}}}}}}",
        START + "  M: {use: bagging, size: 1000, learner: {use: random-forest, size: 1000}}",
    ],
    ids=["aliases", "merges", "cycle", "nesting", "size", "sweep", "sweep and grid", "members"],
)
def test_a_config_past_a_limit_is_refused(text):
    with pytest.raises(InputError, match="limit"):
        load(text)


@pytest.mark.parametrize("name", shipped_configs())
def test_shipped_configs_are_valid_by_name(name):
    settings = load_config(name).settings
    steady = [claim for claim in settings.claims if not claim.metric.endswith("_seconds")]  # times vary by the run
    assert settings.name == name
    assert all(claim.verdict or claim.finding_verdict for claim in steady)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"drop": [None]}, r"imbal.fit: drop\[1\]: must be a valid string, not None"),
        ({"scale": 3}, "imbal.fit: scale: must be 'minmax' or 'standard', not 3"),
        ({"method": {"use": "knn", "k": 0}}, "imbal.fit: method.k: must be a whole number"),
    ],
)
def test_a_fault_in_an_argument_of_fit_names_the_argument(arguments, message):
    with pytest.raises(InputError, match=message):
        imbal.fit(frame(), **arguments)
