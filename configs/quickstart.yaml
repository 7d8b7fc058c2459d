# A first experiment. Its data ships with scikit-learn, so it needs no network.
# `imbal list methods`, `samplers` and `datasets` show what else you can name here.
title: Six methods on three imbalanced tasks
seed: 0

datasets:
  - {use: digits, name: digit-8, positive: 8}                    # the eights against the rest
  - {use: digits, name: digit-9, positive: 9, imbalance: 30}     # nines, cut to 1:30
  - {use: breast-cancer, positive: malignant, imbalance: 10}
  # - {path: your-file.csv, target: label}

protocol: {use: cv, folds: 10}

methods:                                                         # label in the tables: what it is
  Always negative: constant
  CART: cart
  Random forest: random-forest
  SMOTE + logistic: {sampler: smote, learner: logistic}
  RUS-multiple: rus-multiple
  ARIRF: {use: arirf, alpha: [0.2, 0.5]}

metrics: [accuracy, f1, gmean, auc]
