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
    verdict: not reproduced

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
    verdict: reproduced

  - says: Without noise too, selecting source rows beats pooling them.
    metric: accuracy
    across: true
    dataset: test2
    parts:
      NB: {method: "NB, selected", beats: "NB, pooled"}
      SVM: {method: "SVM, selected", beats: "SVM, pooled"}
      AdaBoost: {method: "AdaBoost, selected", beats: "AdaBoost, pooled"}
      bagging: {method: A-TTB, beats: TTB}
    verdict: reproduced

  - says: With 20% of the target labelled, transfer helps.
    metric: accuracy
    across: true
    parts:
      - test1 and test2
      - NB: {method: ["NB, pooled", "NB, selected"], beats: "NB, target"}
        SVM: {method: "SVM, selected", beats: "SVM, target"}       # the pooled SVM has claims of its own
        AdaBoost: {method: ["AdaBoost, pooled", "AdaBoost, selected"], beats: "AdaBoost, target"}
        bagging: {method: [TTB, A-TTB], beats: "Bagging, target"}
    verdict: not reproduced

  - says: Bagging is the best learner.
    metric: accuracy
    across: true
    parts:
      - test1 and test2
      - target only: {method: "Bagging, target", beats: ["NB, target", "SVM, target", "AdaBoost, target"]}
        pooled: {method: TTB, beats: ["NB, pooled", "SVM, pooled", "AdaBoost, pooled"]}
        selected: {method: A-TTB, beats: ["NB, selected", "SVM, selected", "AdaBoost, selected"]}
    verdict: not reproduced

  # Points 4 and 5 hold in test1, and not in test2
  - says: In test1, pooling harms the SVM.
    metric: accuracy
    across: true
    dataset: test1
    method: SVM, target
    beats: SVM, pooled
    verdict: reproduced

  - says: In test1, selection undoes the harm that pooling does the SVM.
    metric: accuracy
    across: true
    dataset: test1
    method: SVM, target
    beats: SVM, selected
    by_under: 0.02
    effect: {method: "SVM, target", beats: "SVM, pooled"}
    verdict: reproduced

  - says: In test2, pooling does the SVM no harm.
    metric: accuracy
    across: true
    dataset: test2
    method: SVM, target
    beats: SVM, pooled
    by_under: 0.02
    effect: {method: "SVM, target", beats: "SVM, pooled", dataset: test1}
    verdict: inconclusive

  - says: In test1, NB beats AdaBoost.
    metric: accuracy
    across: true
    dataset: test1
    parts:
      target only: {method: "NB, target", beats: "AdaBoost, target"}
      pooled: {method: "NB, pooled", beats: "AdaBoost, pooled"}
      selected: {method: "NB, selected", beats: "AdaBoost, selected"}
    verdict: inconclusive

  - says: In test2, AdaBoost beats NB.
    metric: accuracy
    across: true
    dataset: test2
    parts:
      target only: {method: "AdaBoost, target", beats: "NB, target"}
      pooled: {method: "AdaBoost, pooled", beats: "NB, pooled"}
      selected: {method: "AdaBoost, selected", beats: "NB, selected"}
    verdict: inconclusive

  - says: In test2, bagging and NB are alike on the target alone.
    metric: accuracy
    across: true
    dataset: test2
    method: ["Bagging, target", "NB, target"]
    alike: 0.02
    effect: {method: TTB, beats: "NB, pooled"}
    verdict: inconclusive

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
    verdict: reproduced

  - says: In test3, the pooled SVM beats the selected one.
    metric: accuracy
    across: true
    dataset: test3
    method: SVM, pooled
    beats: SVM, selected
    verdict: not reproduced

  # Table 4: test3 with 1% labelled
  - says: With 1% labelled, A-TTB is the most accurate of the 12 methods.
    metric: accuracy
    across: true
    dataset: test3-1pct
    method: A-TTB, 0.5
    beats: ["NB, target", "SVM, target", "AdaBoost, target", "Bagging, target, 0.5", "NB, pooled", "SVM, pooled",
            "AdaBoost, pooled", "TTB, 0.5", "NB, selected", "SVM, selected", "AdaBoost, selected"]
    verdict: inconclusive

  - says: With 1% labelled, selective transfer helps.
    metric: accuracy
    across: true
    dataset: test3-1pct
    parts:
      NB: {method: "NB, selected", beats: "NB, target"}
      SVM: {method: "SVM, selected", beats: "SVM, target"}
      AdaBoost: {method: "AdaBoost, selected", beats: "AdaBoost, target"}
      bagging: {method: "A-TTB, 0.5", beats: "Bagging, target, 0.5"}
    verdict: not reproduced

  - says: With 1% labelled, pooling harms AdaBoost.
    metric: accuracy
    across: true
    dataset: test3-1pct
    method: AdaBoost, target
    beats: AdaBoost, pooled
    verdict: reproduced

  - says: With 1% labelled, pooling leaves bagging as it is.
    metric: accuracy
    across: true
    dataset: test3-1pct
    method: ["Bagging, target, 0.5", "TTB, 0.5"]
    alike: 0.02
    effect: {method: "A-TTB, 0.5", beats: "Bagging, target, 0.5"}
    verdict: inconclusive

  # Table 2
  - says: Bagged NB is the best selector.
    across: true
    method: Bagged NB
    beats: [NB, SVM, Tree, Bagged SVM, Bagged tree, Boosted NB, Boosted SVM, Boosted tree]
    dataset: test1
    readings:
      its own F1: {metric: selector_f1}
      A-TTB's F1: {metric: macro_f1}
    verdict: inconclusive

  - says: Ensembles select better than single learners.
    metric: selector_f1
    across: true
    dataset: test1
    parts:
      NB: {method: [Bagged NB, Boosted NB], beats: NB}
      SVM: {method: [Bagged SVM, Boosted SVM], beats: SVM}
      trees: {method: [Bagged tree, Boosted tree], beats: Tree}
    verdict: inconclusive

# The data on which those verdicts were reached, by the fingerprints in run.json.
recorded_on:
  comp-rec/test1: 4db2810582cb3dbc
  comp-rec/test2: 4db2810582cb3dbc
  comp-rec/test3: 4db2810582cb3dbc
  comp-rec/test3-1pct: 4db2810582cb3dbc
  sci-talk/test1: 6f1905aed0ee161a
  sci-talk/test2: 6f1905aed0ee161a
  sci-talk/test3: 6f1905aed0ee161a
  sci-talk/test3-1pct: 6f1905aed0ee161a
  comp-sci/test1: 33d477a511348250
  comp-sci/test2: 33d477a511348250
  comp-sci/test3: 33d477a511348250
  comp-sci/test3-1pct: 33d477a511348250
  rec-talk/test1: 672ea8c6522615ac
  rec-talk/test2: 672ea8c6522615ac
  rec-talk/test3: 672ea8c6522615ac
  rec-talk/test3-1pct: 672ea8c6522615ac
  comp-talk/test1: f926643645eded54
  comp-talk/test2: f926643645eded54
  comp-talk/test3: f926643645eded54
  comp-talk/test3-1pct: f926643645eded54
  rec-sci/test1: 10aebfa9de77a813
  rec-sci/test2: 10aebfa9de77a813
  rec-sci/test3: 10aebfa9de77a813
  rec-sci/test3-1pct: 10aebfa9de77a813
  comp-rec-2/test1: d5df52d8b7a72b68
  comp-rec-2/test2: d5df52d8b7a72b68
  comp-rec-2/test3: d5df52d8b7a72b68
  comp-rec-2/test3-1pct: d5df52d8b7a72b68
  sci-talk-2/test1: bebdf3baa0595cff
  sci-talk-2/test2: bebdf3baa0595cff
  sci-talk-2/test3: bebdf3baa0595cff
  sci-talk-2/test3-1pct: bebdf3baa0595cff
