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
  - {says: RUS-multiple reaches AUC 0.8544 (all features).,
     finding: UK2007 level, dataset: webspam-uk2007, metric: auc, method: RUS-multiple, value: 0.8544,
     verdict: not comparable}
  - {says: RUS-multiple reaches AUC 0.8544 (content features).,
     finding: UK2007 level, dataset: webspam-uk2007-set1-content, metric: auc, method: RUS-multiple, value: 0.8544,
     differs: published on about 274 features and the official split, verdict: not comparable}
  - {says: RUS-multiple and RUS-replacement beat RUS-once on AUC (all features).,
     finding: UK2007 repeats, dataset: webspam-uk2007, metric: auc, method: &repeated [RUS-multiple, RUS-replacement],
     beats: RUS-once, verdict: not comparable}
  - {says: RUS-multiple and RUS-replacement beat RUS-once on AUC (content features).,
     finding: UK2007 repeats, dataset: webspam-uk2007-set1-content, metric: auc, method: *repeated, beats: RUS-once,
     verdict: inconclusive}
  - {says: RUS-multiple and RUS-replacement beat RUS-once on AUC (link features).,
     finding: UK2007 repeats, dataset: webspam-uk2007-set1-link, metric: auc, method: *repeated, beats: RUS-once,
     verdict: inconclusive}
  - {says: The RUS ensembles beat the baselines on AUC (all features).,
     finding: UK2007 order, dataset: webspam-uk2007, metric: auc,
     method: &rus [RUS-once, RUS-multiple, RUS-replacement],
     beats: &baselines [CART, Bagging, AdaBoost unpruned, AdaBoost], verdict: not comparable}
  - {says: The RUS ensembles beat the baselines on AUC (content features).,
     finding: UK2007 order, dataset: webspam-uk2007-set1-content, metric: auc, method: *rus, beats: *baselines,
     verdict: inconclusive}
  - {says: The RUS ensembles beat the baselines on AUC (link features).,
     finding: UK2007 order, dataset: webspam-uk2007-set1-link, metric: auc, method: *rus, beats: *baselines,
     verdict: inconclusive}

  # The paper does not say how it took the baselines' AUC. From predicted classes, it is balanced accuracy
  - {says: "They lead the baselines by about 25 points of AUC, all from scores (all features).",
     finding: UK2007 lead, dataset: webspam-uk2007, metric: auc, method: *rus,
     beats: &papers [CART, Bagging, AdaBoost unpruned], by: 0.25, verdict: not comparable}
  - {says: "They lead the baselines by about 25 points of AUC, all from scores (content features).",
     finding: UK2007 lead, dataset: webspam-uk2007-set1-content, metric: auc, method: *rus, beats: *papers, by: 0.25,
     verdict: not reproduced}
  - {says: "They lead the baselines by about 25 points of AUC, all from scores (link features).",
     finding: UK2007 lead, dataset: webspam-uk2007-set1-link, metric: auc, method: *rus, beats: *papers, by: 0.25,
     verdict: not reproduced}
  - {says: "They lead by about 25 points, with the baselines' AUC from classes (all features).",
     finding: UK2007 lead, dataset: webspam-uk2007, metric: auc, rival_metric: balanced_accuracy, method: *rus,
     beats: *papers, by: 0.25, verdict: not comparable}
  - {says: "They lead by about 25 points, with the baselines' AUC from classes (content features).",
     finding: UK2007 lead, dataset: webspam-uk2007-set1-content, metric: auc, rival_metric: balanced_accuracy,
     method: *rus, beats: *papers, by: 0.25, verdict: not reproduced}
  - {says: "They lead by about 25 points, with the baselines' AUC from classes (link features).",
     finding: UK2007 lead, dataset: webspam-uk2007-set1-link, metric: auc, rival_metric: balanced_accuracy,
     method: *rus, beats: *papers, by: 0.25, verdict: not reproduced}

  # The margin is the least that the paper calls a gain: 3 points
  - {says: No ensemble gains on CART in accuracy (all features).,
     finding: UK2007 accuracy, dataset: webspam-uk2007, metric: accuracy,
     method: &ensembles [Bagging, AdaBoost unpruned, RUS-once, RUS-multiple, RUS-replacement], beats: CART,
     by_under: 0.03, verdict: not comparable}
  - {says: No ensemble gains on CART in accuracy (content features).,
     finding: UK2007 accuracy, dataset: webspam-uk2007-set1-content, metric: accuracy, method: *ensembles, beats: CART,
     by_under: 0.03, verdict: not reproduced}
  - {says: No ensemble gains on CART in accuracy (link features).,
     finding: UK2007 accuracy, dataset: webspam-uk2007-set1-link, metric: accuracy, method: *ensembles, beats: CART,
     by_under: 0.03, verdict: not reproduced}
  - {says: No ensemble gains on CART in F1 (all features).,
     finding: UK2007 F1, dataset: webspam-uk2007, metric: f1, method: *ensembles, beats: CART, by_under: 0.03,
     verdict: not comparable}
  - {says: No ensemble gains on CART in F1 (content features).,
     finding: UK2007 F1, dataset: webspam-uk2007-set1-content, metric: f1, method: *ensembles, beats: CART,
     by_under: 0.03, verdict: inconclusive}
  - {says: No ensemble gains on CART in F1 (link features).,
     finding: UK2007 F1, dataset: webspam-uk2007-set1-link, metric: f1, method: *ensembles, beats: CART, by_under: 0.03,
     verdict: inconclusive}

# The data on which those verdicts were reached, by the fingerprints in run.json.
recorded_on:
  webspam-uk2007-set1-content: 4a72c0d033772abf
  webspam-uk2007-set1-link: 9981fcde590baa01
  webspam-uk2007-obvious: 4e9f55f200333efd
