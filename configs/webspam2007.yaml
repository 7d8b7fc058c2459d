# Chen and Lu, Journal of Computer Applications 37(2), 2017. See docs/reproduction.md.
title: Random under-sampling ensembles on WEBSPAM-UK2007
remarks:
  - The paper used about 274 features and the official split. Only webspam-uk2007 has those; the smaller sets
    test its orderings on other data.

datasets:
  - {use: webspam-uk2007, optional: true}
  - {use: webspam-uk2007-set1-content, protocol: cv}
  - {use: webspam-uk2007-set1-link, protocol: cv}
  - webspam-uk2007-obvious

protocol: {use: official, repeats: 5}

methods:
  Always spam: {use: constant, always: positive}
  CART: cart
  Bagging: {use: bagging, size: {per_ratio: 9}, combine: vote}   # as many members as RUS-multiple
  AdaBoost: adaboost
  RUS-once: rus-once
  RUS-multiple: rus-multiple
  RUS-replacement: rus-replacement
  RF+US: rf-us

claims:
  - says: RUS-multiple reaches AUC 0.8544.
    metric: auc
    dataset: webspam-uk2007
    method: RUS-multiple
    value: 0.8544
    verdict: not comparable

  # On webspam-uk2007
  - says: RUS-multiple and RUS-replacement beat RUS-once on AUC (all features).
    metric: auc
    dataset: webspam-uk2007
    method: [RUS-multiple, RUS-replacement]
    beats: RUS-once
    verdict: not comparable
  - says: The three RUS ensembles beat the baselines on AUC (all features).
    metric: auc
    dataset: webspam-uk2007
    method: [RUS-once, RUS-multiple, RUS-replacement]
    beats: [CART, Bagging, AdaBoost]
    verdict: not comparable
  - says: They lead the baselines by about 25 points of AUC (all features).
    metric: auc
    dataset: webspam-uk2007
    method: [RUS-once, RUS-multiple, RUS-replacement]
    beats: [CART, Bagging, AdaBoost]
    by: 0.25
    verdict: not comparable

  # On webspam-uk2007-set1-content
  - says: RUS-multiple and RUS-replacement beat RUS-once on AUC (content features).
    metric: auc
    dataset: webspam-uk2007-set1-content
    method: [RUS-multiple, RUS-replacement]
    beats: RUS-once
    verdict: inconclusive
  - says: The three RUS ensembles beat the baselines on AUC (content features).
    metric: auc
    dataset: webspam-uk2007-set1-content
    method: [RUS-once, RUS-multiple, RUS-replacement]
    beats: [CART, Bagging, AdaBoost]
    verdict: inconclusive
  - says: They lead the baselines by about 25 points of AUC (content features).
    metric: auc
    dataset: webspam-uk2007-set1-content
    method: [RUS-once, RUS-multiple, RUS-replacement]
    beats: [CART, Bagging, AdaBoost]
    by: 0.25
    differs: other features and another split
    verdict: not comparable

  # On webspam-uk2007-set1-link
  - says: RUS-multiple and RUS-replacement beat RUS-once on AUC (link features).
    metric: auc
    dataset: webspam-uk2007-set1-link
    method: [RUS-multiple, RUS-replacement]
    beats: RUS-once
    verdict: inconclusive
  - says: The three RUS ensembles beat the baselines on AUC (link features).
    metric: auc
    dataset: webspam-uk2007-set1-link
    method: [RUS-once, RUS-multiple, RUS-replacement]
    beats: [CART, Bagging, AdaBoost]
    verdict: inconclusive

# The data on which those verdicts were reached, by the fingerprints in run.json.
recorded_on:
  webspam-uk2007-set1-content: 4a72c0d033772abf
  webspam-uk2007-set1-link: 9981fcde590baa01
  webspam-uk2007-obvious: 4e9f55f200333efd
