# More than two classes: a data set without `positive` keeps them all.
title: Six methods on five data sets with more than two classes
seed: 0

datasets: [keel-multi/balance, keel-multi/car, keel-multi/glass, keel-multi/newthyroid, keel-multi/page-blocks]

protocol: {use: cv, folds: 5, repeats: 2}

methods:
  CART: cart
  SMOTE + CART: {sampler: smote, learner: cart}
  Random forest: random-forest
  Balanced random forest: balanced-random-forest
  Self-paced ensemble: self-paced
  Blend: blend

metrics: [f1, balanced_accuracy, gmean, auc]        # F1 is the classes' mean, and AUC is Hand and Till's
