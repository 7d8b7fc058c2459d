# Chen and Lu, Journal of Computer Applications 37(2), 2017. See docs/reproduction.md.
title: Random under-sampling ensembles on WEBSPAM-UK2006
remarks:
  - The paper used about 274 features and the official split. Only webspam-uk2006 has those; the smaller sets
    test its orderings on other data.

datasets:
  - {use: webspam-uk2006, optional: true}
  - webspam-uk2006-content6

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
  - says: RUS-replacement reaches AUC 0.9434.
    metric: auc
    dataset: webspam-uk2006
    method: RUS-replacement
    value: 0.9434
    verdict: not comparable

  # On webspam-uk2006
  - says: RUS-multiple and RUS-replacement beat RUS-once on AUC (all features).
    metric: auc
    dataset: webspam-uk2006
    method: [RUS-multiple, RUS-replacement]
    beats: RUS-once
    verdict: not comparable
  - says: The three RUS ensembles beat the baselines on accuracy (all features).
    metric: accuracy
    dataset: webspam-uk2006
    method: [RUS-once, RUS-multiple, RUS-replacement]
    beats: [CART, Bagging, AdaBoost]
    verdict: not comparable
  - says: The three RUS ensembles beat the baselines on F1 (all features).
    metric: f1
    dataset: webspam-uk2006
    method: [RUS-once, RUS-multiple, RUS-replacement]
    beats: [CART, Bagging, AdaBoost]
    verdict: not comparable
  - says: The three RUS ensembles beat the baselines on AUC (all features).
    metric: auc
    dataset: webspam-uk2006
    method: [RUS-once, RUS-multiple, RUS-replacement]
    beats: [CART, Bagging, AdaBoost]
    verdict: not comparable
  - says: They lead Bagging and AdaBoost by about 10 points of accuracy (all features).
    metric: accuracy
    dataset: webspam-uk2006
    method: [RUS-once, RUS-multiple, RUS-replacement]
    beats: [Bagging, AdaBoost]
    by: 0.10
    verdict: not comparable
  - says: They lead Bagging and AdaBoost by about 10 points of F1 (all features).
    metric: f1
    dataset: webspam-uk2006
    method: [RUS-once, RUS-multiple, RUS-replacement]
    beats: [Bagging, AdaBoost]
    by: 0.10
    verdict: not comparable
  - says: They lead Bagging and AdaBoost by about 10 points of AUC (all features).
    metric: auc
    dataset: webspam-uk2006
    method: [RUS-once, RUS-multiple, RUS-replacement]
    beats: [Bagging, AdaBoost]
    by: 0.10
    verdict: not comparable
  - says: Bagging and AdaBoost beat CART by 3 to 5 points of accuracy (all features).
    metric: accuracy
    dataset: webspam-uk2006
    method: [Bagging, AdaBoost]
    beats: CART
    by: [0.03, 0.05]
    verdict: not comparable
  - says: Bagging and AdaBoost beat CART by 3 to 5 points of F1 (all features).
    metric: f1
    dataset: webspam-uk2006
    method: [Bagging, AdaBoost]
    beats: CART
    by: [0.03, 0.05]
    verdict: not comparable
  - says: Bagging and AdaBoost beat CART by 3 to 5 points of AUC (all features).
    metric: auc
    dataset: webspam-uk2006
    method: [Bagging, AdaBoost]
    beats: CART
    by: [0.03, 0.05]
    verdict: not comparable
  - says: RF+US beats RUS-once on AUC (all features).
    metric: auc
    dataset: webspam-uk2006
    method: RF+US
    beats: RUS-once
    verdict: not comparable
  - says: RF+US trails RUS-multiple and RUS-replacement on AUC (all features).
    metric: auc
    dataset: webspam-uk2006
    method: [RUS-multiple, RUS-replacement]
    beats: RF+US
    verdict: not comparable

  # On webspam-uk2006-content6
  - says: RUS-multiple and RUS-replacement beat RUS-once on AUC (6 features).
    metric: auc
    dataset: webspam-uk2006-content6
    method: [RUS-multiple, RUS-replacement]
    beats: RUS-once
    verdict: reproduced
  - says: The three RUS ensembles beat the baselines on accuracy (6 features).
    metric: accuracy
    dataset: webspam-uk2006-content6
    method: [RUS-once, RUS-multiple, RUS-replacement]
    beats: [CART, Bagging, AdaBoost]
    verdict: reproduced
  - says: The three RUS ensembles beat the baselines on F1 (6 features).
    metric: f1
    dataset: webspam-uk2006-content6
    method: [RUS-once, RUS-multiple, RUS-replacement]
    beats: [CART, Bagging, AdaBoost]
    verdict: reproduced
  - says: The three RUS ensembles beat the baselines on AUC (6 features).
    metric: auc
    dataset: webspam-uk2006-content6
    method: [RUS-once, RUS-multiple, RUS-replacement]
    beats: [CART, Bagging, AdaBoost]
    verdict: not reproduced
  - says: They lead Bagging and AdaBoost by about 10 points of AUC (6 features).
    metric: auc
    dataset: webspam-uk2006-content6
    method: [RUS-once, RUS-multiple, RUS-replacement]
    beats: [Bagging, AdaBoost]
    by: 0.10
    differs: other features
    verdict: not comparable
  - says: Bagging and AdaBoost beat CART on accuracy (6 features).
    metric: accuracy
    dataset: webspam-uk2006-content6
    method: [Bagging, AdaBoost]
    beats: CART
    verdict: not reproduced
  - says: Bagging and AdaBoost beat CART on F1 (6 features).
    metric: f1
    dataset: webspam-uk2006-content6
    method: [Bagging, AdaBoost]
    beats: CART
    verdict: not reproduced
  - says: Bagging and AdaBoost beat CART on AUC (6 features).
    metric: auc
    dataset: webspam-uk2006-content6
    method: [Bagging, AdaBoost]
    beats: CART
    verdict: reproduced
  - says: RF+US beats RUS-once on AUC (6 features).
    metric: auc
    dataset: webspam-uk2006-content6
    method: RF+US
    beats: RUS-once
    verdict: inconclusive
  - says: RF+US trails RUS-multiple and RUS-replacement on AUC (6 features).
    metric: auc
    dataset: webspam-uk2006-content6
    method: [RUS-multiple, RUS-replacement]
    beats: RF+US
    verdict: reproduced

# The data on which those verdicts were reached, by the fingerprints in run.json.
recorded_on:
  webspam-uk2006-content6: 971149451c9904a3
