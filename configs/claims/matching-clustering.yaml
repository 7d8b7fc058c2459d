claims:
  - says: Precision is 100%, recall 98.02% and F 0.99.
    main: true
    dataset: webspam-uk2007-votes
    method: Matching clustering
    parts:
      F: {metric: f1, value: 0.99}
      precision: {metric: precision, value: 1.00}
      recall: {metric: recall, value: 0.9802, within: 0.0002}     # one host of 5,709
    verdict: reproduced

  - says: 5,596 non-spam hosts are right, and 113 wrong.
    dataset: webspam-uk2007-votes
    method: Matching clustering
    within: 1
    parts:
      right: {metric: tp, value: 5596}
      wrong: {metric: fn, value: 113}
    verdict: reproduced

  - says: All spam hosts are right.
    dataset: webspam-uk2007-votes
    method: Matching clustering
    parts:
      wrong: {metric: fp, value: 0}
      right:
        metric: tn
        readings:
          the printed count: {value: 334, differs: "the paper's total of 6,053 shows 334 to be a misprint of 344"}
          the corrected count: {value: 344}
    verdict: reproduced

  - says: It beats kNN.
    headline: true
    metric: f1
    readings:
      our kNN on the votes: {dataset: votes in folds, method: Matching clustering, beats: kNN}
      kNN on the features:
        dataset: webspam-uk2007-set1-content
        method: kNN
        differs: this is kNN's F1, on other data than the votes that the labels were made from
    verdict: not reproduced

# The data on which those verdicts were reached, by the fingerprints in run.json.
recorded_on:
  webspam-uk2007-votes: b4d3ae3f33311480
  votes in folds: b4d3ae3f33311480
  webspam-uk2007-set1-content: f0decca8a5492cc6
