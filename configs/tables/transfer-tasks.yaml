remarks:
  - The paper has 20 repeats. Each of the eight tasks has 3, or 5 with 1% labelled, and the selectors run in
    test1 alone, to save time.

tables:
  - &accuracy
    name: Tasks, test1
    caption: Accuracy with half as much noise as source
    detail: true
    datasets: test1
    methods: ["NB, target", "SVM, target", "AdaBoost, target", "Bagging, target", "Bagging, target, 0.5",
              "NB, pooled", "SVM, pooled", "AdaBoost, pooled", TTB, "TTB, 0.5",
              "NB, selected", "SVM, selected", "AdaBoost, selected", A-TTB, "A-TTB, 0.5"]
    metrics: accuracy
    sd: false
    summary: mean

  - {<<: *accuracy, name: "Tasks, test2", caption: Accuracy without noise, datasets: test2}
  - {<<: *accuracy, name: "Tasks, test3", caption: Accuracy with as much noise as source, datasets: test3}
  - {<<: *accuracy, name: "Tasks, test3-1pct", caption: Accuracy with that noise and 1% labelled, datasets: test3-1pct}

  - <<: *accuracy
    name: Tasks, selectors
    caption: Each selector's own F1 on the source and noise rows
    datasets: test1
    methods: [NB, SVM, Tree, Bagged NB, Bagged SVM, Bagged tree, Boosted NB, Boosted SVM, Boosted tree]
    metrics: selector_f1
