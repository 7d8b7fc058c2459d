tables:
  - name: Table 1
    caption: The messages of each test
    columns: facts
    facts: [train, test, source, noise]
    labels: {train: "Target, labelled", test: "Target, tested"}
    notes: The target is talk.politics.guns against rec.motorcycles, and the source talk.politics.misc against rec.autos.

  - &learners
    name: Table 3
    caption: The learners, with 20% of the target labelled
    rows: methods
    columns: [datasets, metrics]
    methods: ["NB, target", "SVM, target", "AdaBoost, target", "Bagging, target", "Bagging, target, 0.5",
              "NB, pooled", "SVM, pooled", "AdaBoost, pooled", TTB, "TTB, 0.5",
              "NB, selected", "SVM, selected", "AdaBoost, selected", A-TTB, "A-TTB, 0.5"]
    datasets: [test1, test2, test3]
    metrics: [accuracy, macro_precision, macro_recall, macro_f1]
    sd: false
    labels:
      accuracy: Acc.
      macro_precision: P
      macro_recall: R
      macro_f1: F1
      NB, target: NB
      SVM, target: LibSvm
      AdaBoost, target: Adaboost
      Bagging, target: Bagging
      Bagging, target, 0.5: Bagging
      NB, pooled: Transfer NB
      SVM, pooled: Transfer LibSvm
      AdaBoost, pooled: Transfer Adaboost
      TTB, 0.5: TTB
      NB, selected: A-TT NB
      SVM, selected: A-TT LibSvm
      AdaBoost, selected: A-TT Adaboost
      A-TTB, 0.5: A-TTB
    notes: Transfer pools all source rows, and A-TT selects among them.

  - <<: *learners
    name: Table 4
    caption: test3, with 1% of the target labelled
    columns: metrics
    datasets: test3-1pct

  - name: Rivals
    caption: Accuracy of two methods that the paper cites, but does not run
    detail: true
    methods: [TrAdaBoost, TrBagg]
    metrics: accuracy
    summary: []
