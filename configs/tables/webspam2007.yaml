quoted: the winners of the 2008 challenge (Table 4)

tables:
  - name: Table 1
    caption: The hosts of UK2007
    columns: facts
    facts: [features, train, test, protocol]
    labels: &labels
      webspam-uk2007: all features
      webspam-uk2007-set1-content: content
      webspam-uk2007-set1-link: link
      webspam-uk2007-obvious: obvious
      Bagging: CART+Bagging
      AdaBoost unpruned: CART+Adaboost
      AdaBoost: Adaboost, depth 3
      RUS-once: CART+RUS-once
      RUS-multiple: CART+RUS-multiple
      RUS-replacement: CART+RUS-replacement

  - name: Table 2
    caption: The methods on UK2007
    rows: methods
    columns: [datasets, metrics]
    methods: [CART, Bagging, AdaBoost unpruned, RUS-once, RUS-multiple, RUS-replacement, Always spam]
    sd: false
    labels: *labels

  - name: Baselines
    caption: The baselines' AUC from scores and from predicted classes, and two stronger rivals than the paper's
    detail: true
    rows: methods
    columns: [datasets, metrics]
    methods: [CART, Bagging, AdaBoost unpruned, AdaBoost, RF+US]
    metrics: [f1, auc, balanced_accuracy]
    sd: false
    labels: {<<: *labels, balanced_accuracy: AUC of classes}
    notes: The depth of 3 was chosen after seeing test scores.
