# ARIRF and its nine rivals, on 13 data sets. See docs/reproduction.md.
title: ARIRF and its nine rivals

datasets:
  - ecoli
  - optical_digits
  - scene
  - libras_move
  - solar_flare_m0
  - oil
  - letter_img
  - ozone_level
  - mammography
  - abalone_19
  # Our choice, for the three sets that the paper's text does not name
  - yeast_me2
  - us_crime
  - thyroid_sick

protocol: {use: cv, folds: 10, copies: split}

methods:
  CART: cart
  ADASYN+CART: {sampler: adasyn, learner: cart}
  SMOTEENN+CART: {sampler: smote-enn, learner: cart}
  EasyEnsemble: easy-ensemble
  ADASYNBoost: adasynboost
  RUSBoost: rusboost
  RF: random-forest
  ADASYN+RF: {sampler: adasyn, learner: random-forest}
  SMOTE+RUS+RF: {sampler: [{use: smote, ratio: 0.5}, rus], learner: random-forest}
  ARIRF 0.2: {use: arirf, alpha: 0.2}
  ARIRF 0.2-0.5: {use: arirf, alpha: [0.2, 0.5]}
  ARIRF 0.5-0.8: {use: arirf, alpha: [0.5, 0.8]}
  ARIRF tuned: {use: arirf, tune: {grid: {alpha: [0.2, [0.2, 0.5], [0.5, 0.8]]}, metric: gmean, folds: 3}}
  ARIRF_max: {best_of: [ARIRF 0.2, ARIRF 0.2-0.5, ARIRF 0.5-0.8]}

metrics: [gmean, auc, balanced_accuracy]

include: [papers/arirf.yaml, papers/copies.yaml, tables/arirf.yaml, claims/arirf.yaml]
