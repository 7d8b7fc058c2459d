# Which method? Twenty-two methods at their defaults, on four suites. `make study` runs it.
title: Twenty-two methods on the KEEL, Zenodo and business suites
remarks:
  - Blend was designed on zenodo and business, and Additive on business, so only keel and keel-multi test them fairly.
  - No method is tuned. "At the class share" moves the threshold, and changes no score.
seed: 0

datasets:
  - keel
  - keel-multi
  - {use: zenodo, without: [isolet, protein_homo]}
  - business

protocol: {use: cv, folds: 5}                       # the keel sets keep their own five folds

methods:
  Blend: blend
  Additive: additive
  CART: cart
  Logistic: logistic
  Logistic at the class share: {use: logistic, threshold: prior}
  Random forest: random-forest
  Random forest at the class share: {use: random-forest, threshold: prior}
  SMOTE + random forest: {sampler: smote, learner: random-forest}
  Under-sampling + random forest: {sampler: rus, learner: random-forest}
  Balanced random forest: balanced-random-forest
  Extra-trees: extra-trees
  Rotation forest: rotation-forest
  Balanced rotation forest: balanced-rotation-forest
  Gradient boosting: gradient-boosting
  Gradient boosting with class weights: {use: gradient-boosting, class_weight: balanced}
  UnderBagging: under-bagging
  EasyEnsemble: easy-ensemble
  Self-paced ensemble: self-paced
  RUSBoost: rusboost
  AdaCost: adacost
  RUS-multiple: rus-multiple
  ARIRF: arirf

metrics: [auprc, gmean, f1, auc, brier]
