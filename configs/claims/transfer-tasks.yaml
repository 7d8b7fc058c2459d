# Each task counts once. No loss, and alike, are taken as within 2 points, and within half of the effect that the paper
# sets them against.
cases:
  test1 and test2:
    test1: {dataset: test1}
    test2: {dataset: test2}

claims:
  # The conclusion, and points 1 to 3 on test1 and test2
  - says: A-TTB is the most accurate of 12 methods.
    main: true
    metric: accuracy
    across: true
    method: A-TTB
    beats: ["NB, target", "SVM, target", "AdaBoost, target", "Bagging, target", "NB, pooled", "SVM, pooled",
            "AdaBoost, pooled", TTB, "NB, selected", "SVM, selected", "AdaBoost, selected"]
    parts: test1 and test2

  - says: With noise in the source, selecting its rows beats pooling them.
    headline: true
    metric: accuracy
    across: true
    parts:
      test1, NB: {dataset: test1, method: "NB, selected", beats: "NB, pooled"}
      test1, SVM: {dataset: test1, method: "SVM, selected", beats: "SVM, pooled"}
      test1, AdaBoost: {dataset: test1, method: "AdaBoost, selected", beats: "AdaBoost, pooled"}
      test1, bagging: {dataset: test1, method: A-TTB, beats: TTB}
      test3, NB: {dataset: test3, method: "NB, selected", beats: "NB, pooled"}
      test3, AdaBoost: {dataset: test3, method: "AdaBoost, selected", beats: "AdaBoost, pooled"}
      test3, bagging: {dataset: test3, method: "A-TTB, 0.5", beats: "TTB, 0.5"}

  - says: Without noise too, selecting source rows beats pooling them.
    metric: accuracy
    across: true
    dataset: test2
    parts:
      NB: {method: "NB, selected", beats: "NB, pooled"}
      SVM: {method: "SVM, selected", beats: "SVM, pooled"}
      AdaBoost: {method: "AdaBoost, selected", beats: "AdaBoost, pooled"}
      bagging: {method: A-TTB, beats: TTB}

  - says: With 20% of the target labelled, transfer helps.
    metric: accuracy
    across: true
    parts:
      - test1 and test2
      - NB: {method: ["NB, pooled", "NB, selected"], beats: "NB, target"}
        SVM: {method: "SVM, selected", beats: "SVM, target"}       # the pooled SVM has claims of its own
        AdaBoost: {method: ["AdaBoost, pooled", "AdaBoost, selected"], beats: "AdaBoost, target"}
        bagging: {method: [TTB, A-TTB], beats: "Bagging, target"}

  - says: Bagging is the best learner.
    metric: accuracy
    across: true
    parts:
      - test1 and test2
      - target only: {method: "Bagging, target", beats: ["NB, target", "SVM, target", "AdaBoost, target"]}
        pooled: {method: TTB, beats: ["NB, pooled", "SVM, pooled", "AdaBoost, pooled"]}
        selected: {method: A-TTB, beats: ["NB, selected", "SVM, selected", "AdaBoost, selected"]}

  # Points 4 and 5 hold in test1, and not in test2
  - says: In test1, pooling harms the SVM.
    metric: accuracy
    across: true
    dataset: test1
    method: SVM, target
    beats: SVM, pooled

  - says: In test1, selection undoes the harm that pooling does the SVM.
    metric: accuracy
    across: true
    dataset: test1
    method: SVM, target
    beats: SVM, selected
    by_under: 0.02
    effect: {method: "SVM, target", beats: "SVM, pooled"}

  - says: In test2, pooling does the SVM no harm.
    metric: accuracy
    across: true
    dataset: test2
    method: SVM, target
    beats: SVM, pooled
    by_under: 0.02
    effect: {method: "SVM, target", beats: "SVM, pooled", dataset: test1}

  - says: In test1, NB beats AdaBoost.
    metric: accuracy
    across: true
    dataset: test1
    parts:
      target only: {method: "NB, target", beats: "AdaBoost, target"}
      pooled: {method: "NB, pooled", beats: "AdaBoost, pooled"}
      selected: {method: "NB, selected", beats: "AdaBoost, selected"}

  - says: In test2, AdaBoost beats NB.
    metric: accuracy
    across: true
    dataset: test2
    parts:
      target only: {method: "AdaBoost, target", beats: "NB, target"}
      pooled: {method: "AdaBoost, pooled", beats: "NB, pooled"}
      selected: {method: "AdaBoost, selected", beats: "NB, selected"}

  - says: In test2, bagging and NB are alike on the target alone.
    metric: accuracy
    across: true
    dataset: test2
    method: ["Bagging, target", "NB, target"]
    alike: 0.02
    effect: {method: TTB, beats: "NB, pooled"}

  # test3, where transfer harms
  - says: In test3, the target alone beats transfer.
    metric: accuracy
    across: true
    dataset: test3
    parts:
      NB: {method: "NB, target", beats: ["NB, pooled", "NB, selected"]}
      SVM: {method: "SVM, target", beats: ["SVM, pooled", "SVM, selected"]}
      AdaBoost: {method: "AdaBoost, target", beats: ["AdaBoost, pooled", "AdaBoost, selected"]}
      bagging: {method: "Bagging, target, 0.5", beats: ["TTB, 0.5", "A-TTB, 0.5"]}

  - says: In test3, the pooled SVM beats the selected one.
    metric: accuracy
    across: true
    dataset: test3
    method: SVM, pooled
    beats: SVM, selected

  # Table 4: test3 with 1% labelled
  - says: With 1% labelled, A-TTB is the most accurate of the 12 methods.
    metric: accuracy
    across: true
    dataset: test3-1pct
    method: A-TTB, 0.5
    beats: ["NB, target", "SVM, target", "AdaBoost, target", "Bagging, target, 0.5", "NB, pooled", "SVM, pooled",
            "AdaBoost, pooled", "TTB, 0.5", "NB, selected", "SVM, selected", "AdaBoost, selected"]

  - says: With 1% labelled, selective transfer helps.
    metric: accuracy
    across: true
    dataset: test3-1pct
    parts:
      NB: {method: "NB, selected", beats: "NB, target"}
      SVM: {method: "SVM, selected", beats: "SVM, target"}
      AdaBoost: {method: "AdaBoost, selected", beats: "AdaBoost, target"}
      bagging: {method: "A-TTB, 0.5", beats: "Bagging, target, 0.5"}

  - says: With 1% labelled, pooling harms AdaBoost.
    metric: accuracy
    across: true
    dataset: test3-1pct
    method: AdaBoost, target
    beats: AdaBoost, pooled

  - says: With 1% labelled, pooling leaves bagging as it is.
    metric: accuracy
    across: true
    dataset: test3-1pct
    method: ["Bagging, target, 0.5", "TTB, 0.5"]
    alike: 0.02
    effect: {method: "A-TTB, 0.5", beats: "Bagging, target, 0.5"}

  # Table 2
  - says: Bagged NB is the best selector.
    across: true
    method: Bagged NB
    beats: [NB, SVM, Tree, Bagged SVM, Bagged tree, Boosted NB, Boosted SVM, Boosted tree]
    dataset: test1
    readings:
      its own F1: {metric: selector_f1}
      A-TTB's F1: {metric: macro_f1}

  - says: Ensembles select better than single learners.
    metric: selector_f1
    across: true
    dataset: test1
    parts:
      NB: {method: [Bagged NB, Boosted NB], beats: NB}
      SVM: {method: [Bagged SVM, Boosted SVM], beats: SVM}
      trees: {method: [Bagged tree, Boosted tree], beats: Tree}
