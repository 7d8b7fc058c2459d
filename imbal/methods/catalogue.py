"""Every part that a config can name. An entry's parameters are those of its signature."""

from collections.abc import Callable
from importlib import import_module
from typing import Literal, NamedTuple

from imbal.methods import papers, recipes, transfer
from imbal.methods.ensembles.bagging import Bagging
from imbal.methods.ensembles.boosting import Boosting
from imbal.methods.learners import kernel, standard
from imbal.methods.learners.cart import Cart
from imbal.methods.learners.constant import Constant
from imbal.methods.learners.matching import MatchingClustering
from imbal.methods.samplers import hardness, informed, random, synthetic


class Entry(NamedTuple):
    make: Callable | str  # or a library class's import path, so that it is imported only when used
    summary: str
    citation: str = ""
    takes: Literal["dense", "sparse", "votes", "transfer"] = "sparse"  # sparse: dense as well
    fallback: str = ""  # the class that serves when a config gives options that `make` lacks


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
FREUND = "Freund and Schapire, 1997"
OVER, UNDER, BOTH = "imblearn.over_sampling.", "imblearn.under_sampling.", "imblearn.combine."

# fmt: off
LEARNERS = {
    "cart": Entry(Cart, "Exact CART, compiled; its other options go to scikit-learn's", "Breiman et al., 1984",
                  fallback="sklearn.tree.DecisionTreeClassifier"),
    "constant": Entry(Constant, "Always predicts one class"),
    "logistic": Entry(standard.Logistic, "Logistic regression (MaxEnt), scaled", "Cox, 1958"),
    "naive-bayes": Entry(standard.NaiveBayes, "Multinomial on text, else Gaussian", "McCallum and Nigam, 1998"),
    "linear-svm": Entry(standard.LinearSVM, "Linear SVM by liblinear, scaled", "Fan et al., 2008"),
    "svm": Entry(kernel.KernelSVM, "SVM with an RBF kernel, scaled", "Cortes and Vapnik, 1995"),
    "one-class": Entry(kernel.OneClass, "One-class SVM of the majority, scaled", "Schölkopf et al., 2001"),
    "knn": Entry(standard.NearestNeighbours, "k nearest neighbours, scaled", "Cover and Hart, 1967"),
    "hist-gradient-boosting": Entry(standard.GradientBoosting, "Gradient boosting on histograms",
                                    "Ke et al., 2017", "dense"),
    "matching-clustering": Entry(MatchingClustering, "The integer part of the mean vote; learns nothing",
                                 "Shang and Zuo", "votes"),
}

ENSEMBLES = {
    "bagging": Entry(Bagging, "A member per bag; by default CART on bootstraps", "Breiman, 1996"),
    "boosting": Entry(Boosting, "AdaBoost with any sampler per round", FREUND),
}

METHODS = {
    "rus-once": Entry(papers.RUSOnce, "A CART per part of the majority; they vote", CHEN),
    "rus-multiple": Entry(papers.RUSMultiple, "rus-once, reshuffled several times", CHEN),
    "rus-replacement": Entry(papers.RUSReplacement, "As many members, drawn with replacement", CHEN),
    "rf-us": Entry(recipes.forests_on_parts, "rus-once over random forests", CHEN),
    "arirf": Entry(papers.ARIRF, "A forest with a little ADASYN and under-sampling per tree", ZHENG),
    "mixed-ensemble": Entry(papers.MixedEnsemble, "Under-samples with NB, logistic and SVM members", WANG),
    "ttb": Entry(transfer.ttb, "Bagged naive Bayes on target and source", WU, "transfer"),
    "a-ttb": Entry(papers.ATTB, "ttb on the source rows that a selector keeps", WU, "transfer"),
    "tradaboost": Entry(transfer.TrAdaBoost, "Boosting that fades misfit source rows", "Dai et al., 2007",
                        "transfer"),
    "trbagg": Entry(transfer.TrBagg, "Bagging that keeps the members that suit the target",
                    "Kamishima, Hamasaki and Akaho, 2009", "transfer"),
    "random-forest": Entry(recipes.random_forest, "Bagged trees on random features", "Breiman, 2001"),
    "balanced-random-forest": Entry(recipes.balanced_random_forest, "A forest on balanced bootstraps",
                                    "Chen, Liaw and Breiman, 2004"),
    "under-bagging": Entry(recipes.under_bagging, "Bagging of under-samples", "Barandela et al., 2003"),
    "over-bagging": Entry(recipes.over_bagging, "Bagging of over-samples", YAO),
    "smote-bagging": Entry(recipes.smote_bagging, "Bagging with a varying share of SMOTE", YAO),
    "easy-ensemble": Entry(recipes.easy_ensemble, "AdaBoost on each of several under-samples", LIU),
    "balance-cascade": Entry(recipes.balance_cascade, "easy-ensemble that drops easy majority rows", LIU),
    "self-paced": Entry(recipes.self_paced, "Under-samples that grow harder", "Liu et al., ICDE 2020"),
    "adaboost": Entry(recipes.adaboost, "AdaBoost; by default of depth-3 trees", FREUND),
    "rusboost": Entry(recipes.rusboost, "AdaBoost with under-sampling per round", "Seiffert et al., 2010"),
    "smoteboost": Entry(recipes.smoteboost, "AdaBoost with SMOTE per round", "Chawla et al., 2003"),
    "adasynboost": Entry(recipes.adasynboost, "AdaBoost with ADASYN per round", ZHENG),
    **ENSEMBLES,
    **LEARNERS,
}

SAMPLERS = {
    "bootstrap": Entry(random.Bootstrap, "Rows drawn with replacement", "Efron, 1979"),
    "balanced-bootstrap": Entry(random.BalancedBootstrap, "As many of each class, with replacement",
                                "Chen, Liaw and Breiman, 2004"),
    "rus": Entry(random.UnderSampler, "Random under-sampling, to `ratio` minority per majority row"),
    "ros": Entry(random.OverSampler, "Random over-sampling, to `ratio` minority per majority row"),
    "rus-once": Entry(random.Partition, "The majority in parts; fixes the ensemble's size", CHEN),
    "rus-multiple": Entry(random.RepeatedPartition, "rus-once, reshuffled; fixes the size", CHEN),
    "rus-replacement": Entry(random.RepeatedDraw, "As many bags, with replacement; fixes the size", CHEN),
    "smote": Entry(synthetic.Smote, "Rows between neighbours, to `ratio`, or `alpha` per minority row", SMOTE),
    "adasyn": Entry(synthetic.Adasyn, "smote, most where the majority is near", "He et al., 2008"),
    "arirf": Entry(synthetic.AdasynThenUnder, "A little ADASYN, then under-sampling", ZHENG),
    "smote-bootstrap": Entry(synthetic.SmoteBootstrap, "The bags of smote-bagging", YAO),
    "cluster-under": Entry(informed.ClusterUnder, "Under-sampling by k-means cluster", "Yen and Lee, 2009"),
    "neighbor-under": Entry(informed.NeighbourUnder, "Keeps a row and deletes its nearest, in turn", WANG),
    "self-paced": Entry(hardness.SelfPaced, "By hardness so far; needs bagging", "Liu et al., ICDE 2020"),
    "cascade": Entry(hardness.Cascade, "Drops the easiest rows so far; needs bagging", LIU),
    "borderline-smote": Entry(OVER + "BorderlineSMOTE", "SMOTE at the border", "Han, Wang and Mao, 2005"),
    "svm-smote": Entry(OVER + "SVMSMOTE", "SMOTE at an SVM's support vectors", "Nguyen et al., 2011"),
    "kmeans-smote": Entry(OVER + "KMeansSMOTE", "SMOTE in minority clusters", "Douzas et al., 2018"),
    "smote-nc": Entry(OVER + "SMOTENC", "SMOTE with some columns as categories", SMOTE, "dense"),
    "smote-n": Entry(OVER + "SMOTEN", "SMOTE with all columns as categories", SMOTE, "dense"),
    "smote-enn": Entry(BOTH + "SMOTEENN", "SMOTE, then enn", BATISTA),
    "smote-tomek": Entry(BOTH + "SMOTETomek", "SMOTE, then tomek-links", BATISTA),
    "tomek-links": Entry(UNDER + "TomekLinks", "Drops mutual neighbours of unlike class", "Tomek, 1976"),
    "enn": Entry(UNDER + "EditedNearestNeighbours", "Drops rows unlike their neighbours", "Wilson, 1972"),
    "repeated-enn": Entry(UNDER + "RepeatedEditedNearestNeighbours", "enn until stable", "Tomek, 1976"),
    "all-knn": Entry(UNDER + "AllKNN", "enn with a growing k", "Tomek, 1976"),
    "condensed-nn": Entry(UNDER + "CondensedNearestNeighbour", "Keeps what 1-NN needs", "Hart, 1968"),
    "one-sided-selection": Entry(UNDER + "OneSidedSelection", "condensed-nn, then tomek-links",
                                 "Kubat and Matwin, 1997"),
    "neighbourhood-cleaning": Entry(UNDER + "NeighbourhoodCleaningRule", "enn, and around the minority",
                                    "Laurikkala, 2001"),
    "near-miss": Entry(UNDER + "NearMiss", "Keeps the rows nearest the minority", "Mani and Zhang, 2003"),
    "cluster-centroids": Entry(UNDER + "ClusterCentroids", "Replaces the majority by k-means centres"),
    "instance-hardness": Entry(UNDER + "InstanceHardnessThreshold", "Drops hard rows", "Smith et al., 2014"),
}
# fmt: on
