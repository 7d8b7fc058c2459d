"""`blend` as a scikit-learn estimator."""
