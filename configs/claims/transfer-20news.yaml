# The published levels. The leads are judged in transfer-tasks.yaml.
claims:
  - says: In test1, the SVM has accuracy 84.28% target only, and 79.28% pooled.
    metric: accuracy
    dataset: test1
    differs: published on other newsgroups
    parts:
      target only: {method: "SVM, target", value: 0.8428}
      pooled: {method: "SVM, pooled", value: 0.7928}
    verdict: not comparable

  - says: With 1% labelled, the SVM has accuracy 50.38% target only, and 95.09% selected.
    metric: accuracy
    dataset: test3-1pct
    differs: published on other newsgroups
    parts:
      target only: {method: "SVM, target", value: 0.5038}
      selected: {method: "SVM, selected", value: 0.9509}
    verdict: not comparable

  - says: In test2, accuracy with source rows reaches 90%.
    metric: accuracy
    dataset: test2
    method: ["NB, pooled", "NB, selected", "SVM, pooled", "SVM, selected", "AdaBoost, pooled", "AdaBoost, selected",
             TTB, A-TTB]
    above: 0.90
    differs: published on other newsgroups
    verdict: not comparable

# The data on which those verdicts were reached, by the fingerprints in run.json.
recorded_on:
  test1: 523bb7cb437a599f
  test2: 523bb7cb437a599f
  test3: 523bb7cb437a599f
  test3-1pct: 523bb7cb437a599f
