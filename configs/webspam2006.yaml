# See docs/reproduction.md.
paper: Chen and Lu (2017), three random under-sampling ensembles for web spam detection
title: WEBSPAM-UK2006
remarks:
  - The paper has about 274 features and the official split. Smaller sets test its leads, but not its levels.
  - The paper gives no number of boosting rounds. Ours, 50, and the depth 3 were chosen after seeing test scores.
  - "As in the paper, the splits take no notice of copied rows (copies: split)."
quoted:
  - the winners of the 2007 challenge (Table 3)
  - Scarselli's networks (Table 5)
  - ICFSUS-ERF (Table 6)

datasets:
  - {use: webspam-uk2006, optional: true}
  - webspam-uk2006-content6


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
    caption: The hosts of UK2006
    columns: facts
    facts: [features, train, test]
  - name: Table 2
    caption: The methods on UK2006
    rows: methods
    columns: [datasets, metrics]
    methods: [CART, Bagging, AdaBoost unpruned, AdaBoost, RUS-once, RUS-multiple, RUS-replacement, Always spam]
    metrics: [accuracy, f1, auc, gmean]
    sd: false
    labels: &labels
      Bagging: CART+Bagging
      AdaBoost unpruned: CART+Adaboost
      AdaBoost: Adaboost, depth 3
      RUS-once: CART+RUS-once
      RUS-multiple: CART+RUS-multiple
      RUS-replacement: CART+RUS-replacement
  - name: Table 6
    caption: The authors' earlier method, beside the three
    rows: methods
    columns: [datasets, metrics]
    methods: [RF+US, RUS-once, RUS-multiple, RUS-replacement]
    metrics: [accuracy, f1, auc, gmean]
    sd: false
    labels: *labels

claims:
  - {says: RUS-replacement reaches AUC 0.9434 (all features).,
     finding: UK2006 level, dataset: webspam-uk2006, metric: auc, method: RUS-replacement, value: 0.9434,
     verdict: not comparable}
  - {says: RUS-replacement reaches AUC 0.9434 (6 features).,
     finding: UK2006 level, dataset: webspam-uk2006-content6, metric: auc, method: RUS-replacement, value: 0.9434,
     differs: published on about 274 features, verdict: not comparable}
  - {says: RUS-multiple and RUS-replacement beat RUS-once on AUC (all features).,
     finding: UK2006 repeats, dataset: webspam-uk2006, metric: auc, method: &repeated [RUS-multiple, RUS-replacement],
     beats: RUS-once, verdict: not comparable}
  - {says: RUS-multiple and RUS-replacement beat RUS-once on AUC (6 features).,
     finding: UK2006 repeats, dataset: webspam-uk2006-content6, metric: auc, method: *repeated, beats: RUS-once,
     verdict: reproduced}
  - {says: RUS-replacement is the best of the three on AUC (all features).,
     finding: UK2006 best, dataset: webspam-uk2006, metric: auc, method: RUS-replacement,
     beats: [RUS-once, RUS-multiple], verdict: not comparable}
  - {says: RUS-replacement is the best of the three on AUC (6 features).,
     finding: UK2006 best, dataset: webspam-uk2006-content6, metric: auc, method: RUS-replacement,
     beats: [RUS-once, RUS-multiple], verdict: inconclusive}

  # On accuracy
  - {says: The RUS ensembles beat the baselines on accuracy (all features).,
     finding: UK2006 accuracy order, dataset: webspam-uk2006, metric: accuracy,
     method: &rus [RUS-once, RUS-multiple, RUS-replacement],
     beats: &baselines [CART, Bagging, AdaBoost unpruned, AdaBoost], verdict: not comparable}
  - {says: The RUS ensembles beat the baselines on accuracy (6 features).,
     finding: UK2006 accuracy order, dataset: webspam-uk2006-content6, metric: accuracy, method: *rus,
     beats: *baselines, verdict: reproduced}
  - {says: They lead Bagging and AdaBoost by about 10 points of accuracy (all features).,
     finding: UK2006 accuracy lead, dataset: webspam-uk2006, metric: accuracy, method: *rus,
     beats: &ensembles [Bagging, AdaBoost unpruned], by: 0.10, verdict: not comparable}
  - {says: They lead Bagging and AdaBoost by about 10 points of accuracy (6 features).,
     finding: UK2006 accuracy lead, dataset: webspam-uk2006-content6, metric: accuracy, method: *rus, beats: *ensembles,
     by: 0.10, verdict: not reproduced}
  - {says: Bagging and AdaBoost beat CART by 3 to 5 points of accuracy (all features).,
     finding: UK2006 accuracy over CART, dataset: webspam-uk2006, metric: accuracy, method: *ensembles, beats: CART,
     by: [0.03, 0.05], verdict: not comparable}
  - {says: Bagging and AdaBoost beat CART by 3 to 5 points of accuracy (6 features).,
     finding: UK2006 accuracy over CART, dataset: webspam-uk2006-content6, metric: accuracy, method: *ensembles,
     beats: CART, by: [0.03, 0.05], verdict: not reproduced}

  # On F1
  - {says: The RUS ensembles beat the baselines on F1 (all features).,
     finding: UK2006 F1 order, dataset: webspam-uk2006, metric: f1, method: *rus, beats: *baselines,
     verdict: not comparable}
  - {says: The RUS ensembles beat the baselines on F1 (6 features).,
     finding: UK2006 F1 order, dataset: webspam-uk2006-content6, metric: f1, method: *rus, beats: *baselines,
     verdict: reproduced}
  - {says: They lead Bagging and AdaBoost by about 10 points of F1 (all features).,
     finding: UK2006 F1 lead, dataset: webspam-uk2006, metric: f1, method: *rus, beats: *ensembles, by: 0.10,
     verdict: not comparable}
  - {says: They lead Bagging and AdaBoost by about 10 points of F1 (6 features).,
     finding: UK2006 F1 lead, dataset: webspam-uk2006-content6, metric: f1, method: *rus, beats: *ensembles, by: 0.10,
     verdict: not reproduced}
  - {says: Bagging and AdaBoost beat CART by 3 to 5 points of F1 (all features).,
     finding: UK2006 F1 over CART, dataset: webspam-uk2006, metric: f1, method: *ensembles, beats: CART,
     by: [0.03, 0.05], verdict: not comparable}
  - {says: Bagging and AdaBoost beat CART by 3 to 5 points of F1 (6 features).,
     finding: UK2006 F1 over CART, dataset: webspam-uk2006-content6, metric: f1, method: *ensembles, beats: CART,
     by: [0.03, 0.05], verdict: not reproduced}

  # On AUC
  - {says: The RUS ensembles beat the baselines on AUC (all features).,
     finding: UK2006 AUC order, dataset: webspam-uk2006, metric: auc, method: *rus, beats: *baselines,
     verdict: not comparable}
  - {says: The RUS ensembles beat the baselines on AUC (6 features).,
     finding: UK2006 AUC order, dataset: webspam-uk2006-content6, metric: auc, method: *rus, beats: *baselines,
     verdict: not reproduced}
  - {says: They lead Bagging and AdaBoost by about 10 points of AUC (all features).,
     finding: UK2006 AUC lead, dataset: webspam-uk2006, metric: auc, method: *rus, beats: *ensembles, by: 0.10,
     verdict: not comparable}
  - {says: They lead Bagging and AdaBoost by about 10 points of AUC (6 features).,
     finding: UK2006 AUC lead, dataset: webspam-uk2006-content6, metric: auc, method: *rus, beats: *ensembles, by: 0.10,
     verdict: not reproduced}
  - {says: Bagging and AdaBoost beat CART by 3 to 5 points of AUC (all features).,
     finding: UK2006 AUC over CART, dataset: webspam-uk2006, metric: auc, method: *ensembles, beats: CART,
     by: [0.03, 0.05], verdict: not comparable}
  - {says: Bagging and AdaBoost beat CART by 3 to 5 points of AUC (6 features).,
     finding: UK2006 AUC over CART, dataset: webspam-uk2006-content6, metric: auc, method: *ensembles, beats: CART,
     by: [0.03, 0.05], verdict: not reproduced}

  # Table 6
  - {says: RF+US beats RUS-once on accuracy (all features).,
     finding: RF+US ahead, dataset: webspam-uk2006, metric: accuracy, method: RF+US, beats: RUS-once,
     verdict: not comparable}
  - {says: RF+US beats RUS-once on accuracy (6 features).,
     finding: RF+US ahead, dataset: webspam-uk2006-content6, metric: accuracy, method: RF+US, beats: RUS-once,
     verdict: reproduced}
  - {says: RF+US beats RUS-once on F1 (all features).,
     finding: RF+US ahead, dataset: webspam-uk2006, metric: f1, method: RF+US, beats: RUS-once, verdict: not comparable}
  - {says: RF+US beats RUS-once on F1 (6 features).,
     finding: RF+US ahead, dataset: webspam-uk2006-content6, metric: f1, method: RF+US, beats: RUS-once,
     verdict: reproduced}
  - {says: RF+US beats RUS-once on AUC (all features).,
     finding: RF+US ahead, dataset: webspam-uk2006, metric: auc, method: RF+US, beats: RUS-once,
     verdict: not comparable}
  - {says: RF+US beats RUS-once on AUC (6 features).,
     finding: RF+US ahead, dataset: webspam-uk2006-content6, metric: auc, method: RF+US, beats: RUS-once,
     verdict: inconclusive}
  - {says: RF+US trails RUS-multiple and RUS-replacement on AUC (all features).,
     finding: RF+US behind, dataset: webspam-uk2006, metric: auc, method: *repeated, beats: RF+US,
     verdict: not comparable}
  - {says: RF+US trails RUS-multiple and RUS-replacement on AUC (6 features).,
     finding: RF+US behind, dataset: webspam-uk2006-content6, metric: auc, method: *repeated, beats: RF+US,
     verdict: reproduced}

# The data on which those verdicts were reached, by the fingerprints in run.json.
recorded_on:
  webspam-uk2006-content6: 971149451c9904a3
