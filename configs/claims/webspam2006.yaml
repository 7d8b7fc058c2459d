cases:
  features:                  # the stand-ins give way to the paper's data, if that is there
    all features: {dataset: webspam-uk2006}
    6 features: {dataset: webspam-uk2006-content6, stand_in: true}
    96 features: {dataset: webspam-uk2006-content96, stand_in: true}
  auc:                       # the paper does not say how it took the baselines' AUC
    rivals' AUC from scores: {}
    rivals' AUC from classes: {rival_metric: balanced_accuracy}
  metrics:
    accuracy: {metric: accuracy}
    F1: {metric: f1}
    AUC: {metric: auc}

claims:
  # The abstract and the conclusion. "About 10 points" is taken as 7 to 13
  - says: RUS-multiple and RUS-replacement lead Bagging and AdaBoost by about 10 AUC points on UK2006.
    main: true
    metric: auc
    method: [RUS-multiple, RUS-replacement]
    beats: [Bagging, AdaBoost unpruned]
    by: 0.10
    within: 0.03
    readings: [features, auc]
    verdict: inconclusive

  - says: Both beat RUS-once on UK2006.
    headline: true
    metric: auc
    method: [RUS-multiple, RUS-replacement]
    beats: RUS-once
    readings: features
    verdict: reproduced

  - says: RUS-replacement has AUC 0.9434 on UK2006.
    headline: true
    metric: auc
    method: RUS-replacement
    value: 0.9434
    within: 0.01
    readings:
      all features: {dataset: webspam-uk2006}
      6 features: {dataset: webspam-uk2006-content6, stand_in: true, differs: published on about 274 features}
      96 features: {dataset: webspam-uk2006-content96, stand_in: true, differs: published on about 274 features}
    verdict: not comparable

  # Table 2
  - says: On UK2006, RUS-replacement is the best of the three on AUC.
    metric: auc
    method: RUS-replacement
    beats: [RUS-once, RUS-multiple]
    readings: features
    verdict: inconclusive

  - says: On UK2006, all three beat the baselines on accuracy.
    metric: accuracy
    method: [RUS-once, RUS-multiple, RUS-replacement]
    beats: [CART, Bagging, AdaBoost unpruned]
    readings: features
    verdict: inconclusive

  - says: On UK2006, all three beat the baselines on F1.
    metric: f1
    method: [RUS-once, RUS-multiple, RUS-replacement]
    beats: [CART, Bagging, AdaBoost unpruned]
    readings: features
    verdict: reproduced

  - says: On UK2006, all three beat the baselines on AUC.
    metric: auc
    method: [RUS-once, RUS-multiple, RUS-replacement]
    beats: [CART, Bagging, AdaBoost unpruned]
    readings: [features, auc]
    verdict: inconclusive

  - says: On UK2006, all three lead Bagging and AdaBoost by about 10 points of accuracy and of F1.
    method: [RUS-once, RUS-multiple, RUS-replacement]
    beats: [Bagging, AdaBoost unpruned]
    by: 0.10
    within: 0.03
    parts:
      accuracy: {metric: accuracy}
      F1: {metric: f1}
    readings: features
    verdict: inconclusive

  - says: On UK2006, Bagging and AdaBoost beat CART by 3 to 5 points of accuracy, F1 and AUC.
    method: [Bagging, AdaBoost unpruned]
    beats: CART
    by: [0.03, 0.05]
    within: 0.01
    parts: metrics
    readings: features
    verdict: inconclusive

  # Section 2.2
  - says: Trees and forests make better members than SVMs, networks, kNN and naive Bayes, by AUC.
    metric: auc
    method: [RUS-once, RF+US]
    beats: [SVM members, Network members, kNN members, NB members]
    readings: features
    verdict: inconclusive

  # Table 6
  - says: RF+US beats RUS-once.
    method: RF+US
    beats: RUS-once
    parts: metrics
    readings: features
    verdict: inconclusive

  - says: RF+US trails RUS-multiple and RUS-replacement on AUC.
    metric: auc
    method: [RUS-multiple, RUS-replacement]
    beats: RF+US
    readings: features
    verdict: reproduced

  - says: ICFSUS-ERF beats the three.
    method: ICFSUS-ERF
    beats: [RUS-once, RUS-multiple, RUS-replacement]
    parts: metrics
    readings: features
    verdict: inconclusive

  - says: ICFSUS-ERF is far slower than the three.
    metric: fit_seconds
    dataset: webspam-uk2006-content96
    method: [RUS-once, RUS-multiple, RUS-replacement]
    beats: ICFSUS-ERF
    differs: its time, which is in Table 6, rests on our settings of the search
    verdict: not comparable

# The data on which those verdicts were reached, by the fingerprints in run.json.
recorded_on:
  webspam-uk2006-content6: 971149451c9904a3
  webspam-uk2006-content96: b15f3ca63c2f4d6f
