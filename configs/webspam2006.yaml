# Chen and Lu's three under-sampling ensembles and their rivals, on UK2006. See docs/reproduction.md.
title: WEBSPAM-UK2006

datasets:
  - {use: webspam-uk2006, optional: true}       # the paper's 274 features, if you have their files
  - webspam-uk2006-content6                     # stand-ins: 6 features,
  - webspam-uk2006-content96                    # and 96 features of fewer hosts

protocol: {use: official, repeats: 5, copies: split}

methods:
  # The baselines
  CART: cart
  Bagging: {use: bagging, size: {per_ratio: 9, odd: true}, combine: vote}   # as many members as RUS-multiple
  AdaBoost unpruned: {use: adaboost, learner: cart}

  # The paper's methods. odd: an odd number of bags, so that no vote is tied
  RUS-once: {use: rus-once, odd: true}
  RUS-multiple: {use: rus-multiple, odd: true}
  RUS-replacement: {use: rus-replacement, odd: true}

  # The authors' earlier methods
  RF+US: {use: rf-us, odd: true}
  ICFSUS-ERF: {use: icfsus-erf, odd: true}

  # Section 2.2: RUS-once with other members, each at its defaults
  SVM members: {use: rus-once, odd: true, learner: svm}
  kNN members: {use: rus-once, odd: true, learner: knn}
  NB members: {use: rus-once, odd: true, learner: naive-bayes}
  Network members:
    use: rus-once
    odd: true
    learner:
      use: sklearn.pipeline.Pipeline
      steps: [[scale, {use: sklearn.preprocessing.StandardScaler}], [learn, {use: sklearn.neural_network.MLPClassifier}]]

  # Not in the paper, and in none of its claims
  Always spam: {use: constant, always: positive}
  AdaBoost: adaboost                            # trees of depth 3

metrics: [accuracy, f1, auc, gmean]

include: [papers/webspam.yaml, papers/copies.yaml, tables/webspam2006.yaml, claims/webspam2006.yaml]
