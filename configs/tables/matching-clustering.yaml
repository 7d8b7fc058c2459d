tables:
  - name: Counts
    caption: The results of section 2, with non-spam as the positive class
    rows: [datasets, methods]
    columns: metrics
    metrics: [tp, fn, tn, fp, precision, recall, f1]
    digits: 4
    sd: false
    labels: &labels
      tp: Non-spam right
      fn: wrong
      tn: Spam right
      fp: wrong
      f1: F
      webspam-uk2007-votes: votes
      webspam-uk2007-set1-content: features

figures:
  - name: Figure 1
    caption: Matching clustering and kNN
    draw: bars
    rows: [methods, datasets]
    columns: metrics
    metrics: [precision, recall, f1, gmean]
    labels: *labels
    notes: The paper sets matching clustering on the votes against kNN on the features.
