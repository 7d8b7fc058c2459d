"""The arrays of scikit-learn's fitted estimators, as predictors that no longer need those objects."""

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from imbal.arrays.scores import normalised
from imbal.predictors.forests import Forest
from imbal.predictors.linear import GaussianBayes, Linear
from imbal.trees.trees import from_children


def logistic(fitted: LogisticRegression) -> Linear:
    return Linear(fitted.coef_, fitted.intercept_, "sigmoid" if len(fitted.coef_) == 1 else "softmax")


def linear_svm(fitted: LinearSVC) -> Linear:
    return Linear(fitted.coef_, fitted.intercept_, "margin")


def calibrated_svm(fitted: CalibratedClassifierCV) -> Linear:
    """Fold the calibration into the weights: a sigmoid of a margin is a sigmoid of the features."""
    [only] = fitted.calibrated_classifiers_
    slopes, offsets = np.array([(-sigmoid.a_, -sigmoid.b_) for sigmoid in only.calibrators]).T
    return Linear(slopes[:, None] * only.estimator.coef_, slopes * only.estimator.intercept_ + offsets, "sigmoid")


def multinomial_bayes(fitted: MultinomialNB) -> Linear:
    return Linear(fitted.feature_log_prob_, fitted.class_log_prior_, "softmax")


def gaussian_bayes(fitted: GaussianNB) -> GaussianBayes:
    variances = np.where(fitted.var_ > 0, fitted.var_, 1)  # 0 only if every column is constant
    return GaussianBayes(fitted.theta_, variances, np.log(fitted.class_prior_))


def tree(fitted: DecisionTreeClassifier, n_classes: int) -> Forest:
    grown = fitted.tree_
    left = grown.children_left
    right = grown.children_right
    impurity = grown.impurity * grown.weighted_n_node_samples
    decrease = np.where(left >= 0, impurity - impurity[left] - impurity[right], 0)
    shares = np.zeros((grown.node_count, n_classes))
    shares[:, fitted.classes_] = grown.value[:, 0]
    if not np.allclose(shares.sum(axis=1), 1):  # older versions hold weights
        shares = normalised(shares)
    values = shares[:, 1:] if n_classes == 2 else shares
    thresholds = _in_double_precision(grown.threshold)
    return Forest.of_one(from_children(left, right, grown.feature, thresholds, decrease, values, grown.n_features))


def _in_double_precision(thresholds: np.ndarray) -> np.ndarray:
    """Give thresholds that part values as scikit-learn's do, which rounds a value to single precision first."""
    rounded = thresholds.astype(np.float32)
    below = np.where(rounded > thresholds, np.nextafter(rounded, np.float32(-np.inf)), rounded)
    middle = (below.astype(float) + np.nextafter(below, np.float32(np.inf))) / 2
    return np.where(middle.astype(np.float32) == below, middle, np.nextafter(middle, -np.inf))
