"""Every part that a config can name. An entry's parameters are those of its signature."""

from collections.abc import Callable
from importlib import import_module
from typing import Literal, NamedTuple

from imbal.methods import blend, reproduced, rivals, transfer
from imbal.methods.ensembles.adaboost import Boosting
from imbal.methods.ensembles.bagging import Bagging
from imbal.methods.learners import additive, bayes, boosted, cart, kernel, neighbours, untrained
from imbal.methods.learners import linear_models as linear
from imbal.methods.samplers import categorical, informed, random, sampler, synthetic


class Listed(NamedTuple):
    """An entry of the catalogue."""

    make: Callable | str  # or a library class's import path, so that it is imported only when used
    summary: str
    citation: str = ""
    takes: Literal["dense", "sparse", "votes", "transfer"] = "sparse"  # sparse: dense as well
    threshold: str | None = None  # unless the config gives one


def imported(path: str) -> Callable:
    module, _, name = path.rpartition(".")
    return getattr(import_module(module), name)


CHEN = "Chen and Lu, 2017"
ZHENG = "Zheng, Liu, He and Fu"
WANG = "Wang, Li, Zhu, Li and Zhou, 2012"
WU = "Wu and Tang, 2015"
LIU = "Liu, Wu and Zhou, 2009"
YAO = "Wang and Yao, 2009"
SMOTE = "Chawla, Bowyer, Hall and Kegelmeyer, 2002"
BATISTA = "Batista, Prati and Monard, 2004"
ROTATION = "Rodríguez, Kuncheva and Alonso, 2006"
FREUND = "Freund and Schapire, 1997"
OVER = "imblearn.over_sampling."
UNDER = "imblearn.under_sampling."
BOTH = "imblearn.combine."

# fmt: off
LEARNERS = {
    "cart": Listed(cart.Cart, "Exact CART, compiled; its other options go to scikit-learn's", "Breiman et al., 1984"),
    "constant": Listed(untrained.Constant, "Always predicts one class"),
    "logistic": Listed(linear.Logistic, "Logistic regression (MaxEnt), scaled", "Cox, 1958"),
    "naive-bayes": Listed(bayes.NaiveBayes, "Multinomial on text, else Gaussian", "McCallum and Nigam, 1998"),
    "linear-svm": Listed(linear.LinearSVM, "Linear SVM by liblinear, scaled", "Fan et al., 2008"),
    "svm": Listed(kernel.KernelSVM, "SVM with an RBF kernel, scaled", "Cortes and Vapnik, 1995"),
    "one-class": Listed(kernel.OneClass, "One-class SVM of the majority, scaled", "Schölkopf et al., 2001"),
    "knn": Listed(neighbours.NearestNeighbours, "k nearest neighbours, scaled", "Cover and Hart, 1967"),
    "gradient-boosting": Listed(boosted.GradientBoosting, "Second-order boosting on histograms, compiled",
                                "Friedman, 2001; Ke et al., 2017", "dense"),
    "additive": Listed(additive.Additive, "Boosting with one column per tree: a sum of curves, or a scorecard",
                       "Lou, Caruana and Gehrke, 2012", threshold="prior"),
    "matching-clustering": Listed(untrained.MatchingClusters, "The integer part of the mean vote; learns nothing",
                                  "Shang and Zuo", "votes"),
}

ENSEMBLES = {
    "bagging": Listed(Bagging, "A member per bag; by default CART on bootstraps", "Breiman, 1996"),
    "boosting": Listed(Boosting, "AdaBoost with any sampler per round", FREUND),
}

METHODS = {
    "blend": Listed(blend.Blend, "The default: probabilities, with no tuning", threshold="prior"),
    "rus-once": Listed(reproduced.rus_once, "A CART per part of the majority; they vote", CHEN),
    "rus-multiple": Listed(reproduced.rus_multiple, "rus-once, reshuffled several times", CHEN),
    "rus-replacement": Listed(reproduced.rus_replacement, "As many members, drawn with replacement", CHEN),
    "rf-us": Listed(reproduced.forests_on_parts, "rus-once over random forests", CHEN),
    "icfsus-erf": Listed(reproduced.icfsus_erf, "rf-us on several feature subsets, found by clonal selection",
                         "Lu, Chen, Wu and Chang, 2016", "dense"),
    "arirf": Listed(reproduced.arirf, "A forest with a little ADASYN and under-sampling per tree", ZHENG),
    "mixed-ensemble": Listed(reproduced.mixed_ensemble, "Under-samples with NB, logistic and SVM members", WANG),
    "ttb": Listed(transfer.ttb, "Bagged naive Bayes on target and source", WU, "transfer"),
    "a-ttb": Listed(reproduced.a_ttb, "ttb on the source rows that a selector keeps", WU, "transfer"),
    "tradaboost": Listed(transfer.TrAdaBoost, "Boosting that fades misfit source rows", "Dai et al., 2007",
                        "transfer"),
    "trbagg": Listed(transfer.TrBagg, "Bagging that keeps the members that suit the target",
                    "Kamishima, Hamasaki and Akaho, 2009", "transfer"),
    "random-forest": Listed(rivals.random_forest, "Bagged trees on random features", "Breiman, 2001"),
    "balanced-random-forest": Listed(rivals.balanced_random_forest, "A forest on balanced bootstraps",
                                    "Chen, Liaw and Breiman, 2004"),
    "extra-trees": Listed(rivals.extra_trees, "Trees with random cuts, on all rows", "Geurts et al., 2006"),
    "rotation-forest": Listed(rivals.rotation_forest, "A tree per rotation of the features", ROTATION, "dense"),
    "balanced-rotation-forest": Listed(rivals.balanced_rotation_forest, "A balanced forest per rotation; imbal's own",
                                       takes="dense"),
    "under-bagging": Listed(rivals.under_bagging, "Bagging of under-samples", "Barandela et al., 2003"),
    "over-bagging": Listed(rivals.over_bagging, "Bagging of over-samples", YAO),
    "smote-bagging": Listed(rivals.smote_bagging, "Bagging with a varying share of SMOTE", YAO),
    "easy-ensemble": Listed(rivals.easy_ensemble, "AdaBoost on each of several under-samples", LIU),
    "balance-cascade": Listed(rivals.balance_cascade, "easy-ensemble that drops easy majority rows", LIU),
    "self-paced": Listed(rivals.self_paced, "Under-samples that grow harder", "Liu et al., ICDE 2020"),
    "adaboost": Listed(rivals.adaboost, "AdaBoost; by default of depth-3 trees", FREUND),
    "rusboost": Listed(rivals.rusboost, "AdaBoost.M2 with under-sampling per round", "Seiffert et al., 2010"),
    "smoteboost": Listed(rivals.smoteboost, "AdaBoost.M2 with SMOTE per round", "Chawla et al., 2003"),
    "adasynboost": Listed(rivals.adasynboost, "AdaBoost with ADASYN per round", ZHENG),
    "adacost": Listed(rivals.adacost, "AdaBoost in which costly mistakes gain most", "Fan et al., 1999"),
    "adauboost": Listed(rivals.adauboost, "AdaBoost with an uneven loss", "Karakoulas and Shawe-Taylor, 1999"),
    "asymboost": Listed(rivals.asymboost, "AdaBoost that spreads the costs over its rounds", "Viola and Jones, 2002"),
    **ENSEMBLES,
    **LEARNERS,
}

SAMPLERS = {
    "none": Listed(sampler.NoSampler, "Leaves the rows as they are"),
    "bootstrap": Listed(random.Bootstrap, "Rows drawn with replacement", "Efron, 1979"),
    "balanced-bootstrap": Listed(random.BalancedBootstrap, "As many of each class, with replacement",
                                "Chen, Liaw and Breiman, 2004"),
    "rus": Listed(random.UnderSampler, "Random under-sampling, to `ratio` minority per majority row"),
    "ros": Listed(random.OverSampler, "Random over-sampling, to `ratio` minority per majority row"),
    "rus-once": Listed(random.Partition, "The majority in parts; fixes the ensemble's size", CHEN),
    "rus-multiple": Listed(random.RepeatedPartition, "rus-once, reshuffled; fixes the size", CHEN),
    "rus-replacement": Listed(random.RepeatedDraw, "As many bags, with replacement; fixes the size", CHEN),
    "smote": Listed(synthetic.Smote, "Rows between neighbours, to `ratio`, or `alpha` per minority row", SMOTE),
    "adasyn": Listed(synthetic.Adasyn, "smote, most where the majority is near", "He et al., 2008"),
    "arirf": Listed(synthetic.AdasynThenUnder, "A little ADASYN, then under-sampling", ZHENG),
    "smote-bootstrap": Listed(synthetic.SmoteBootstrap, "The bags of smote-bagging", YAO),
    "cluster-under": Listed(informed.ClusterUnder, "Under-sampling by k-means cluster", "Yen and Lee, 2009"),
    "neighbor-under": Listed(informed.NeighbourUnder, "Keeps a row and deletes its nearest, in turn", WANG),
    "self-paced": Listed(informed.SelfPaced, "By hardness so far; needs bagging", "Liu et al., ICDE 2020"),
    "cascade": Listed(informed.Cascade, "Drops the easiest rows so far; needs bagging", LIU),
    "borderline-smote": Listed(OVER + "BorderlineSMOTE", "SMOTE at the border", "Han, Wang and Mao, 2005"),
    "svm-smote": Listed(OVER + "SVMSMOTE", "SMOTE at an SVM's support vectors", "Nguyen et al., 2011"),
    "kmeans-smote": Listed(OVER + "KMeansSMOTE", "SMOTE in minority clusters", "Douzas et al., 2018"),
    "smote-nc": Listed(categorical.SmoteNC, "SMOTE with some columns as categories", SMOTE, "dense"),
    "smote-n": Listed(OVER + "SMOTEN", "SMOTE with all columns as categories", SMOTE, "dense"),
    "smote-enn": Listed(BOTH + "SMOTEENN", "SMOTE, then enn", BATISTA),
    "smote-tomek": Listed(BOTH + "SMOTETomek", "SMOTE, then tomek-links", BATISTA),
    "tomek-links": Listed(UNDER + "TomekLinks", "Drops mutual neighbours of unlike class", "Tomek, 1976"),
    "enn": Listed(UNDER + "EditedNearestNeighbours", "Drops rows unlike their neighbours", "Wilson, 1972"),
    "repeated-enn": Listed(UNDER + "RepeatedEditedNearestNeighbours", "enn until stable", "Tomek, 1976"),
    "all-knn": Listed(UNDER + "AllKNN", "enn with a growing k", "Tomek, 1976"),
    "condensed-nn": Listed(UNDER + "CondensedNearestNeighbour", "Keeps what 1-NN needs", "Hart, 1968"),
    "one-sided-selection": Listed(UNDER + "OneSidedSelection", "condensed-nn, then tomek-links",
                                 "Kubat and Matwin, 1997"),
    "neighbourhood-cleaning": Listed(UNDER + "NeighbourhoodCleaningRule", "enn, and around the minority",
                                    "Laurikkala, 2001"),
    "near-miss": Listed(UNDER + "NearMiss", "Keeps the rows nearest the minority", "Mani and Zhang, 2003"),
    "cluster-centroids": Listed(UNDER + "ClusterCentroids", "Replaces the majority by k-means centres"),
    "instance-hardness": Listed(UNDER + "InstanceHardnessThreshold", "Drops hard rows", "Smith et al., 2014"),
}
# fmt: on
