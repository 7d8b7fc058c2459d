# Wu and Tang's Table 2. Its claims are judged in transfer-tasks.yaml. See docs/reproduction.md.
title: Nine selectors

datasets:
  - use: 20newsgroups
    groups: [talk.politics.guns, rec.motorcycles]
    source: [talk.politics.misc, rec.autos]
    noise: [comp.graphics, misc.forsale, alt.atheism]

protocols:
  test1: {use: transfer, labelled: 0.2, noise: 0.5, repeats: 20, copies: split}
  test2: {use: transfer, labelled: 0.2, noise: 0, repeats: 20, copies: split}
  test3: {use: transfer, labelled: 0.2, noise: 1, repeats: 20, copies: split}

methods:
  NB: {use: a-ttb, selector: &nb {use: naive-bayes, alpha: 0.1, prior: uniform}}
  SVM: {use: a-ttb, selector: &svm {use: svm, C: 10, gamma: 0.1}}
  Tree: {use: a-ttb, selector: cart}
  Bagged NB: {use: a-ttb, selector: {use: ttb, learner: *nb}}
  Bagged SVM: {use: a-ttb, selector: {use: ttb, learner: *svm}}
  Bagged tree: {use: a-ttb, selector: {use: ttb, learner: cart}}
  Boosted NB: {use: a-ttb, selector: {use: adaboost, learner: *nb, size: 10}}
  Boosted SVM: {use: a-ttb, selector: {use: adaboost, learner: *svm, size: 10}}
  Boosted tree: {use: a-ttb, selector: {use: adaboost, size: 10}}

metrics: [macro_precision, macro_recall, macro_f1, kept]

include: [papers/transfer.yaml, papers/copies.yaml, tables/transfer-selectors.yaml]
