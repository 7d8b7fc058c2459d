# Wu and Tang's Tables 3 and 4, on one pair of newsgroups. See docs/reproduction.md.
title: Target only, pooled and selected

datasets:
  - use: 20newsgroups
    groups: [talk.politics.guns, rec.motorcycles]
    source: [talk.politics.misc, rec.autos]
    noise: [comp.graphics, misc.forsale, alt.atheism]

protocols:
  test1: {use: transfer, labelled: 0.2, noise: 0.5, repeats: 20, copies: split}
  test2: {use: transfer, labelled: 0.2, noise: 0, repeats: 20, copies: split}
  test3: {use: transfer, labelled: 0.2, noise: 1, repeats: 20, copies: split}
  test3-1pct: {use: transfer, labelled: 0.01, noise: 1, repeats: 20, copies: split}

methods:
  NB, target: {learner: &nb {use: naive-bayes, alpha: 0.1, prior: uniform}, train_on: target}
  SVM, target: {learner: &svm {use: svm, C: 10, gamma: 0.1}, train_on: target}
  AdaBoost, target: {learner: &boosted {use: adaboost, learner: *nb, size: 10}, train_on: target}
  NB, pooled: {learner: *nb, train_on: pooled}
  SVM, pooled: {learner: *svm, train_on: pooled}
  AdaBoost, pooled: {learner: *boosted, train_on: pooled}
  NB, selected: {learner: *nb, train_on: selected}
  SVM, selected: {learner: *svm, train_on: selected}
  AdaBoost, selected: {learner: *boosted, train_on: selected}

  # A bag has 0.8 of the features, and in test3 half of them
  Bagging, target: {use: ttb, train_on: target, only: [test1, test2]}
  TTB: {use: ttb, train_on: pooled, only: [test1, test2]}
  A-TTB: {use: a-ttb, only: [test1, test2]}
  Bagging, target, 0.5: {use: ttb, share: 0.5, train_on: target, only: [test3, test3-1pct]}
  TTB, 0.5: {use: ttb, share: 0.5, train_on: pooled, only: [test3, test3-1pct]}
  A-TTB, 0.5: {use: a-ttb, share: 0.5, only: [test3, test3-1pct]}

  # Not in the paper's tables
  TrAdaBoost: tradaboost
  TrBagg: trbagg

metrics: [accuracy, macro_precision, macro_recall, macro_f1, kept]

include: [papers/transfer.yaml, papers/copies.yaml, tables/transfer-20news.yaml, claims/transfer-20news.yaml]
