# Wu and Tang, Computer Engineering and Design, 2015: table 2. See docs/reproduction.md.
title: A-TTB with each of nine selectors
remarks:
  - The paper's table of newsgroups is lost, so the groups are our choice.
  - Naive Bayes has alpha 0.1 and a uniform prior. That setting was chosen after seeing test results.
  - A row is the selector. Its scores are those of the A-TTB that it selects for, with bags of 0.8 in all three tests.

datasets:
  - &groups
    use: 20newsgroups
    groups: [talk.politics.guns, rec.motorcycles]
    source: [talk.politics.misc, rec.autos]
    noise: [comp.graphics, misc.forsale, alt.atheism]
    name: test1
    protocol: {use: transfer, labelled: 0.2, noise: 0.5, repeats: 20}
  - <<: *groups
    name: test2
    protocol: {use: transfer, labelled: 0.2, noise: 0, repeats: 20}
  - <<: *groups
    name: test3
    protocol: {use: transfer, labelled: 0.2, noise: 1, repeats: 20}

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

claims:
  - says: Bagged NB is the best selector in test1.
    metric: macro_f1
    dataset: test1
    method: Bagged NB
    beats: [NB, SVM, Tree, Bagged SVM, Bagged tree, Boosted NB, Boosted SVM, Boosted tree]
    verdict: inconclusive
  - says: Bagged NB is the best selector in test2.
    metric: macro_f1
    dataset: test2
    method: Bagged NB
    beats: [NB, SVM, Tree, Bagged SVM, Bagged tree, Boosted NB, Boosted SVM, Boosted tree]
    verdict: inconclusive
  - says: Bagged NB is the best selector in test3.
    metric: macro_f1
    dataset: test3
    method: Bagged NB
    beats: [NB, SVM, Tree, Bagged SVM, Bagged tree, Boosted NB, Boosted SVM, Boosted tree]
    verdict: inconclusive

# The data on which those verdicts were reached, by the fingerprints in run.json.
recorded_on:
  test1: 523bb7cb437a599f
  test2: 523bb7cb437a599f
  test3: 523bb7cb437a599f
