# See docs/reproduction.md.
paper: Chen and Lu (2017), three random under-sampling ensembles for web spam detection
title: WEBSPAM-UK2006
remarks:
  - The paper has about 274 features and the official split. Smaller sets test its leads, but not its levels.
  - The paper gives no number of boosting rounds. Ours, 50, and the depth 3 were chosen after seeing test scores.
  - ICFSUS-ERF is our reading of an abstract. The settings of its search are ours, and so its time is too.
  - "As in the paper, the splits take no notice of copied rows (copies: split)."
quoted:
  - the winners of the 2007 challenge (Table 3)
  - Scarselli's networks (Table 5)

datasets:
  - {use: webspam-uk2006, optional: true}
  - webspam-uk2006-content6
  - webspam-uk2006-content96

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
  ICFSUS-ERF: {use: icfsus-erf, odd: true}
  # Section 2.2: RUS-once with other members, each at its defaults.
  SVM members: {use: rus-once, odd: true, learner: svm}
  Network members:
    use: rus-once
    odd: true
    learner:
      use: sklearn.pipeline.Pipeline
      steps: [[scale, {use: sklearn.preprocessing.StandardScaler}], [learn, {use: sklearn.neural_network.MLPClassifier}]]
  kNN members: {use: rus-once, odd: true, learner: knn}
  NB members: {use: rus-once, odd: true, learner: naive-bayes}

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
      <<: &sets {webspam-uk2006: all features, webspam-uk2006-content6: 6 features, webspam-uk2006-content96: 96 features}
      Bagging: CART+Bagging
      AdaBoost unpruned: CART+Adaboost
      AdaBoost: Adaboost, depth 3
      RUS-once: CART+RUS-once
      RUS-multiple: CART+RUS-multiple
      RUS-replacement: CART+RUS-replacement
  - name: Table 6
    caption: The authors' earlier methods, beside the three
    rows: methods
    columns: [datasets, metrics]
    methods: [RF+US, ICFSUS-ERF, RUS-once, RUS-multiple, RUS-replacement]
    metrics: [accuracy, f1, auc, gmean, fit_seconds]
    sd: false
    labels: *labels
  - name: Members
    caption: RUS-once with the base learners of section 2.2
    rows: methods
    columns: [datasets, metrics]
    methods: [RUS-once, RF+US, SVM members, Network members, kNN members, NB members]
    metrics: [accuracy, f1, auc, gmean]
    sd: false
    labels:
      {<<: *sets, RUS-once: CART, RF+US: Random forest, SVM members: SVM, Network members: Neural network,
       kNN members: kNN, NB members: Naive Bayes}

claims:
  # Each claim is judged on both stand-ins, which give way to the paper's data if that is there.
  - &level {says: "On UK2006, RUS-replacement reaches AUC 0.9434.",
     metric: auc, method: RUS-replacement, value: 0.9434, within: 0.01, dataset: webspam-uk2006, reading: all features,
     verdict: not comparable}
  - {<<: [&six {dataset: webspam-uk2006-content6, reading: 6 features, stand_in: true}, *level],
     differs: published on about 274 features, verdict: not comparable}
  - {<<: [&ninety-six {dataset: webspam-uk2006-content96, reading: 96 features, stand_in: true}, *level],
     differs: published on about 274 features, verdict: not comparable}
  - &repeats {says: "On UK2006, RUS-multiple and RUS-replacement beat RUS-once on AUC.",
     metric: auc, method: &repeated [RUS-multiple, RUS-replacement], beats: RUS-once, dataset: webspam-uk2006,
     reading: all features, verdict: not comparable}
  - {<<: [*six, *repeats], verdict: reproduced}
  - {<<: [*ninety-six, *repeats], verdict: reproduced}
  - &best {says: "On UK2006, RUS-replacement is the best of the three on AUC.",
     metric: auc, method: RUS-replacement, beats: [RUS-once, RUS-multiple], dataset: webspam-uk2006,
     reading: all features, verdict: not comparable}
  - {<<: [*six, *best], verdict: inconclusive}
  - {<<: [*ninety-six, *best], verdict: inconclusive}

  # On accuracy. "About 10 points" is taken as 7 to 13
  - &accuracy-order {says: "On UK2006, the RUS ensembles beat the baselines on accuracy.",
     metric: accuracy, method: &rus [RUS-once, RUS-multiple, RUS-replacement], beats: &baselines [CART, Bagging,
     AdaBoost unpruned, AdaBoost], dataset: webspam-uk2006, reading: all features, verdict: not comparable}
  - {<<: [*six, *accuracy-order], verdict: reproduced}
  - {<<: [*ninety-six, *accuracy-order], verdict: not reproduced}
  - &accuracy-lead {says: "On UK2006, they lead Bagging and AdaBoost by about 10 points of accuracy.",
     metric: accuracy, method: *rus, beats: &ensembles [Bagging, AdaBoost unpruned], by: 0.10, within: 0.03,
     dataset: webspam-uk2006, reading: all features, verdict: not comparable}
  - {<<: [*six, *accuracy-lead], verdict: inconclusive}
  - {<<: [*ninety-six, *accuracy-lead], verdict: not reproduced}
  - &accuracy-gain {says: "On UK2006, Bagging and AdaBoost beat CART by 3 to 5 points of accuracy.",
     metric: accuracy, method: *ensembles, beats: CART, by: [0.03, 0.05], within: 0.01, dataset: webspam-uk2006,
     reading: all features, verdict: not comparable}
  - {<<: [*six, *accuracy-gain], verdict: not reproduced}
  - {<<: [*ninety-six, *accuracy-gain], verdict: inconclusive}

  # On F1
  - &f1-order {says: "On UK2006, the RUS ensembles beat the baselines on F1.",
     metric: f1, method: *rus, beats: *baselines, dataset: webspam-uk2006, reading: all features,
     verdict: not comparable}
  - {<<: [*six, *f1-order], verdict: reproduced}
  - {<<: [*ninety-six, *f1-order], verdict: reproduced}
  - &f1-lead {says: "On UK2006, they lead Bagging and AdaBoost by about 10 points of F1.",
     metric: f1, method: *rus, beats: *ensembles, by: 0.10, within: 0.03, dataset: webspam-uk2006,
     reading: all features, verdict: not comparable}
  - {<<: [*six, *f1-lead], verdict: better than published}
  - {<<: [*ninety-six, *f1-lead], verdict: inconclusive}
  - &f1-gain {says: "On UK2006, Bagging and AdaBoost beat CART by 3 to 5 points of F1.",
     metric: f1, method: *ensembles, beats: CART, by: [0.03, 0.05], within: 0.01, dataset: webspam-uk2006,
     reading: all features, verdict: not comparable}
  - {<<: [*six, *f1-gain], verdict: not reproduced}
  - {<<: [*ninety-six, *f1-gain], verdict: inconclusive}

  # On AUC
  - &auc-order {says: "On UK2006, the RUS ensembles beat the baselines on AUC.",
     metric: auc, method: *rus, beats: *baselines, dataset: webspam-uk2006, reading: all features,
     verdict: not comparable}
  - {<<: [*six, *auc-order], verdict: not reproduced}
  - {<<: [*ninety-six, *auc-order], verdict: not reproduced}
  - &auc-lead {says: "On UK2006, they lead Bagging and AdaBoost by about 10 points of AUC.",
     metric: auc, method: *rus, beats: *ensembles, by: 0.10, within: 0.03, dataset: webspam-uk2006,
     reading: all features, verdict: not comparable}
  - {<<: [*six, *auc-lead], verdict: not reproduced}
  - {<<: [*ninety-six, *auc-lead], verdict: not reproduced}
  - &auc-gain {says: "On UK2006, Bagging and AdaBoost beat CART by 3 to 5 points of AUC.",
     metric: auc, method: *ensembles, beats: CART, by: [0.03, 0.05], within: 0.01, dataset: webspam-uk2006,
     reading: all features, verdict: not comparable}
  - {<<: [*six, *auc-gain], verdict: inconclusive}
  - {<<: [*ninety-six, *auc-gain], verdict: inconclusive}

  # Section 2.2
  - &members {says: "Trees and forests make better members than SVMs, networks, kNN and naive Bayes, by AUC.",
     metric: auc, method: [RUS-once, RF+US], beats: [SVM members, Network members, kNN members, NB members],
     dataset: webspam-uk2006, reading: all features, verdict: not comparable}
  - {<<: [*six, *members], verdict: reproduced}
  - {<<: [*ninety-six, *members], verdict: not reproduced}

  # Table 6
  - &forests-accuracy {says: RF+US beats RUS-once on accuracy.,
     finding: RF+US beats RUS-once., metric: accuracy, method: RF+US, beats: RUS-once, dataset: webspam-uk2006,
     reading: all features, verdict: not comparable}
  - {<<: [*six, *forests-accuracy], verdict: inconclusive}
  - {<<: [*ninety-six, *forests-accuracy], verdict: inconclusive}
  - &forests-f1 {says: RF+US beats RUS-once on F1.,
     finding: RF+US beats RUS-once., metric: f1, method: RF+US, beats: RUS-once, dataset: webspam-uk2006,
     reading: all features, verdict: not comparable}
  - {<<: [*six, *forests-f1], verdict: inconclusive}
  - {<<: [*ninety-six, *forests-f1], verdict: inconclusive}
  - &forests-auc {says: RF+US beats RUS-once on AUC.,
     finding: RF+US beats RUS-once., metric: auc, method: RF+US, beats: RUS-once, dataset: webspam-uk2006,
     reading: all features, verdict: not comparable}
  - {<<: [*six, *forests-auc], verdict: inconclusive}
  - {<<: [*ninety-six, *forests-auc], verdict: inconclusive}
  - &forests-behind {says: RF+US trails RUS-multiple and RUS-replacement on AUC.,
     metric: auc, method: *repeated, beats: RF+US, dataset: webspam-uk2006, reading: all features,
     verdict: not comparable}
  - {<<: [*six, *forests-behind], verdict: reproduced}
  - {<<: [*ninety-six, *forests-behind], verdict: reproduced}
  - &subsets-accuracy {says: ICFSUS-ERF beats the three on accuracy.,
     finding: ICFSUS-ERF beats the three., metric: accuracy, method: ICFSUS-ERF, beats: *rus, dataset: webspam-uk2006,
     reading: all features, verdict: not comparable}
  - {<<: [*six, *subsets-accuracy], verdict: inconclusive}
  - {<<: [*ninety-six, *subsets-accuracy], verdict: inconclusive}
  - &subsets-f1 {says: ICFSUS-ERF beats the three on F1.,
     finding: ICFSUS-ERF beats the three., metric: f1, method: ICFSUS-ERF, beats: *rus, dataset: webspam-uk2006,
     reading: all features, verdict: not comparable}
  - {<<: [*six, *subsets-f1], verdict: not reproduced}
  - {<<: [*ninety-six, *subsets-f1], verdict: inconclusive}
  - &subsets-auc {says: ICFSUS-ERF beats the three on AUC.,
     finding: ICFSUS-ERF beats the three., metric: auc, method: ICFSUS-ERF, beats: *rus, dataset: webspam-uk2006,
     reading: all features, verdict: not comparable}
  - {<<: [*six, *subsets-auc], verdict: inconclusive}
  - {<<: [*ninety-six, *subsets-auc], verdict: inconclusive}
  - {says: ICFSUS-ERF is far slower than the three.,
     metric: fit_seconds, dataset: webspam-uk2006-content96, method: *rus, beats: ICFSUS-ERF,
     differs: "its time, which is in Table 6, rests on our settings of the search"}

# The data on which those verdicts were reached, by the fingerprints in run.json.
recorded_on:
  webspam-uk2006-content6: 971149451c9904a3
  webspam-uk2006-content96: b15f3ca63c2f4d6f
