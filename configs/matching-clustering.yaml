# See docs/reproduction.md.
paper: Shang and Zuo, matching clustering by the mean of clear rational numbers
title: The assessors' votes on WEBSPAM-UK2007
remarks:
  - The labels were made from these same votes, so this measures vote aggregation, not spam detection.
  - As in the paper, kNN runs on other data, the hosts' features. The two rows cannot be compared.
  - "As in the paper, the splits take no notice of copied rows (copies: split)."

datasets:
  - {use: webspam-uk2007-votes, protocol: whole}
  - {use: webspam-uk2007-set1-content, positive: nonspam}

protocol: {use: cv, folds: 10, copies: split}

methods:
  Matching clustering: {use: matching-clustering, only: webspam-uk2007-votes}
  kNN: {use: knn, only: webspam-uk2007-set1-content}

metrics: [confusion, precision, recall, f1]

tables:
  - name: Counts
    caption: The results of section 2, with non-spam as the positive class
    rows: [datasets, methods]
    columns: metrics
    metrics: [tp, fn, tn, fp, precision, recall, f1, gmean]
    digits: 4
    sd: false
    labels: &labels
      {tp: Non-spam right, fn: Non-spam wrong, tn: Spam right, fp: Spam wrong, f1: F,
       webspam-uk2007-votes: votes, webspam-uk2007-set1-content: features}

figures:
  - name: Figure 1
    caption: Matching clustering and kNN
    draw: bars
    rows: [methods, datasets]
    columns: metrics
    metrics: [precision, recall, f1, gmean]
    labels: *labels
    notes: The two run on different data, and the labels were made from the votes. So they cannot be compared.

claims:
  - {says: "5,596 non-spam hosts are right.",
     finding: &non-spam "5,596 non-spam hosts are right and 113 wrong, a recall of 98.02%.", metric: tp,
     dataset: webspam-uk2007-votes, method: Matching clustering, value: 5596, verdict: better than published}
  - {says: 113 non-spam hosts are wrong.,
     finding: *non-spam, metric: fn, dataset: webspam-uk2007-votes, method: Matching clustering, value: 113,
     verdict: better than published}
  - {says: Recall is 98.02%.,
     finding: *non-spam, metric: recall, dataset: webspam-uk2007-votes, method: Matching clustering, value: 0.9802,
     verdict: better than published}
  - {says: 334 spam hosts are right.,
     finding: &spam "All spam hosts are right, and precision is 100%.", reading: the printed count,
     metric: tn, dataset: webspam-uk2007-votes, method: Matching clustering, value: 334,
     differs: "the paper's total of 6,053 shows 334 to be a misprint of 344", verdict: not comparable}
  - {says: "344 spam hosts are right, which the paper's total of 6,053 implies.",
     finding: *spam, reading: the corrected count, metric: tn, dataset: webspam-uk2007-votes,
     method: Matching clustering, value: 344, verdict: reproduced}
  - {says: No spam host is wrong.,
     finding: *spam, reading: the corrected count, metric: fp, dataset: webspam-uk2007-votes,
     method: Matching clustering, value: 0, verdict: reproduced}
  - {says: Precision is 100%.,
     finding: *spam, reading: the corrected count, metric: precision, dataset: webspam-uk2007-votes,
     method: Matching clustering, value: 1.00, verdict: reproduced}
  - {says: F is 0.99.,
     metric: f1, dataset: webspam-uk2007-votes, method: Matching clustering, value: 0.99, verdict: reproduced}
  - {says: Matching clustering beats kNN.,
     metric: f1, dataset: webspam-uk2007-set1-content, method: kNN,
     differs: "this is kNN's F1, on other data than the votes that the labels were made from", verdict: not comparable}

# The data on which those verdicts were reached, by the fingerprints in run.json.
recorded_on:
  webspam-uk2007-votes: b4d3ae3f33311480
  webspam-uk2007-set1-content: f0decca8a5492cc6
