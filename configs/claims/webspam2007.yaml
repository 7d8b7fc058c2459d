cases:
  features:                  # the stand-ins give way to the paper's data, if that is there
    all features: {dataset: webspam-uk2007}
    content features: {dataset: webspam-uk2007-set1-content, stand_in: true}
    link features: {dataset: webspam-uk2007-set1-link, stand_in: true}
  auc:                       # the paper does not say how it took the baselines' AUC
    rivals' AUC from scores: {}
    rivals' AUC from classes: {rival_metric: balanced_accuracy}

claims:
  # The abstract and the conclusion. "About 25 points" is taken as 20 to 30
  - says: Both lead the baselines by about 25 AUC points on UK2007.
    headline: true
    metric: auc
    method: [RUS-multiple, RUS-replacement]
    beats: [CART, Bagging, AdaBoost unpruned]
    by: 0.25
    within: 0.05
    readings: [features, auc]
    verdict: inconclusive

  - says: On UK2007, RUS-multiple reaches AUC 0.8544.
    metric: auc
    method: RUS-multiple
    value: 0.8544
    within: 0.01
    readings:
      all features: {dataset: webspam-uk2007}
      content features: {dataset: webspam-uk2007-set1-content, stand_in: true, differs: published on about 274 features}
    verdict: not comparable

  - says: On UK2007, RUS-multiple and RUS-replacement beat RUS-once on AUC.
    metric: auc
    method: [RUS-multiple, RUS-replacement]
    beats: RUS-once
    readings: features
    verdict: inconclusive

  # Table 2. "No gain" is taken as under 3 points, the least that the paper calls a gain
  - says: On UK2007, all three beat the baselines on AUC.
    metric: auc
    method: [RUS-once, RUS-multiple, RUS-replacement]
    beats: [CART, Bagging, AdaBoost unpruned]
    readings: [features, auc]
    verdict: inconclusive

  - says: On UK2007, no ensemble gains on CART in accuracy or F1.
    method: [Bagging, AdaBoost unpruned, RUS-once, RUS-multiple, RUS-replacement]
    beats: CART
    by_under: 0.03
    parts:
      accuracy: {metric: accuracy}
      F1: {metric: f1}
    readings: features
    verdict: not reproduced

# The data on which those verdicts were reached, by the fingerprints in run.json.
recorded_on:
  webspam-uk2007-set1-content: 4a72c0d033772abf
  webspam-uk2007-set1-link: 9981fcde590baa01
  webspam-uk2007-obvious: 4e9f55f200333efd
