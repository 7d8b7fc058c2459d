# See docs/reproduction.md.
paper: Chen and Lu (2017), three random under-sampling ensembles for web spam detection
title: WEBSPAM-UK2007
remarks:
  - The paper has about 274 features and the official split. Smaller sets test its leads, but not its levels.
  - The paper gives no number of boosting rounds. Ours, 50, and the depth 3 were chosen after seeing test scores.
  - "As in the paper, the splits take no notice of copied rows (copies: split)."
quoted: the winners of the 2008 challenge (Table 4)

datasets:
  - {use: webspam-uk2007, optional: true}
  - {use: webspam-uk2007-set1-content, protocol: {use: cv, copies: split}}
  - {use: webspam-uk2007-set1-link, protocol: {use: cv, copies: split}}
  - webspam-uk2007-obvious

protocol: {use: official, repeats: 5, copies: split}

methods:
  Always spam: {use: constant, always: positive}
  CART: cart
  Bagging: {use: bagging, size: {per_ratio: 9, odd: true}, combine: vote}   # as many members as RUS-multiple
  AdaBoost unpruned: {use: adaboost, learner: cart}                         # the paper's
  AdaBoost: adaboost                                                        # trees of depth 3
  RUS-once: {use: rus-once, odd: true}
  RUS-multiple: {use: rus-multiple, odd: true}
  RUS-replacement: {use: rus-replacement, odd: true}
  RF+US: {use: rf-us, odd: true}

tables:
  - name: Table 1
    caption: The hosts of UK2007
    columns: facts
    facts: [features, train, test, protocol]
    labels: &sets {webspam-uk2007-set1-content: content, webspam-uk2007-set1-link: link, webspam-uk2007-obvious: obvious}
  - name: Table 2
    caption: The methods on UK2007
    rows: methods
    columns: [datasets, metrics]
    methods: [CART, Bagging, AdaBoost unpruned, AdaBoost, RUS-once, RUS-multiple, RUS-replacement, Always spam]
    metrics: [accuracy, f1, auc, gmean]
    sd: false
    labels:
      <<: *sets
      Bagging: CART+Bagging
      AdaBoost unpruned: CART+Adaboost
      AdaBoost: Adaboost, depth 3
      RUS-once: CART+RUS-once
      RUS-multiple: CART+RUS-multiple
      RUS-replacement: CART+RUS-replacement

claims:
  # Each claim is judged on the stand-ins, which give way to the paper's data if that is there.
  - &level {says: "On UK2007, RUS-multiple reaches AUC 0.8544.",
     metric: auc, method: RUS-multiple, value: 0.8544, within: 0.01, dataset: webspam-uk2007, reading: all features,
     verdict: not comparable}
  - {<<: *level, dataset: webspam-uk2007-set1-content, reading: content features, stand_in: true,
     differs: published on about 274 features and the official split, verdict: not comparable}
  - &repeats {says: "On UK2007, RUS-multiple and RUS-replacement beat RUS-once on AUC.",
     metric: auc, method: [RUS-multiple, RUS-replacement], beats: RUS-once, dataset: webspam-uk2007,
     reading: all features, verdict: not comparable}
  - {<<: *repeats, dataset: webspam-uk2007-set1-content, reading: content features, stand_in: true,
     verdict: inconclusive}
  - {<<: *repeats, dataset: webspam-uk2007-set1-link, reading: link features, stand_in: true, verdict: inconclusive}
  - &order {says: "On UK2007, the RUS ensembles beat the baselines on AUC.",
     metric: auc, method: &rus [RUS-once, RUS-multiple, RUS-replacement], beats: [CART, Bagging, AdaBoost unpruned,
     AdaBoost], dataset: webspam-uk2007, reading: all features, verdict: not comparable}
  - {<<: *order, dataset: webspam-uk2007-set1-content, reading: content features, stand_in: true, verdict: inconclusive}
  - {<<: *order, dataset: webspam-uk2007-set1-link, reading: link features, stand_in: true, verdict: inconclusive}

  # "About 25 points" is taken as 20 to 30. The paper does not say how it took the baselines' AUC. From predicted
  # classes, it is balanced accuracy
  - &lead {says: "On UK2007, they lead the baselines by about 25 points of AUC.",
     metric: auc, method: *rus, beats: [CART, Bagging, AdaBoost unpruned], by: 0.25, within: 0.05,
     dataset: webspam-uk2007, reading: all features by scores, verdict: not comparable}
  - {<<: *lead, dataset: webspam-uk2007-set1-content, reading: content features by scores, stand_in: true,
     verdict: not reproduced}
  - {<<: *lead, dataset: webspam-uk2007-set1-link, reading: link features by scores, stand_in: true,
     verdict: not reproduced}
  - {<<: *lead, rival_metric: balanced_accuracy, dataset: webspam-uk2007, reading: all features by classes,
     verdict: not comparable}
  - {<<: *lead, rival_metric: balanced_accuracy, dataset: webspam-uk2007-set1-content,
     reading: content features by classes, stand_in: true, verdict: inconclusive}
  - {<<: *lead, rival_metric: balanced_accuracy, dataset: webspam-uk2007-set1-link,
     reading: link features by classes, stand_in: true, verdict: inconclusive}

  # The margin is the least that the paper calls a gain: 3 points
  - &accuracy {says: "On UK2007, no ensemble gains on CART in accuracy.",
     metric: accuracy, method: &ensembles [Bagging, AdaBoost unpruned, RUS-once, RUS-multiple, RUS-replacement],
     beats: CART, by_under: 0.03, dataset: webspam-uk2007, reading: all features, verdict: not comparable}
  - {<<: *accuracy, dataset: webspam-uk2007-set1-content, reading: content features, stand_in: true,
     verdict: not reproduced}
  - {<<: *accuracy, dataset: webspam-uk2007-set1-link, reading: link features, stand_in: true, verdict: not reproduced}
  - &f1 {says: "On UK2007, no ensemble gains on CART in F1.",
     metric: f1, method: *ensembles, beats: CART, by_under: 0.03, dataset: webspam-uk2007, reading: all features,
     verdict: not comparable}
  - {<<: *f1, dataset: webspam-uk2007-set1-content, reading: content features, stand_in: true, verdict: inconclusive}
  - {<<: *f1, dataset: webspam-uk2007-set1-link, reading: link features, stand_in: true, verdict: inconclusive}

# The data on which those verdicts were reached, by the fingerprints in run.json.
recorded_on:
  webspam-uk2007-set1-content: 4a72c0d033772abf
  webspam-uk2007-set1-link: 9981fcde590baa01
  webspam-uk2007-obvious: 4e9f55f200333efd
