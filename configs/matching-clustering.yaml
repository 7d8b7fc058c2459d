# Shang and Zuo. See docs/reproduction.md.
title: Matching clustering of the assessors' votes on WEBSPAM-UK2007
remarks:
  - The labels were made from these same votes, so this measures vote aggregation, not spam detection.
  - As in the paper, kNN runs on other data, the hosts' features. The two rows cannot be compared.

datasets:
  - {use: webspam-uk2007-votes, protocol: whole}
  - {use: webspam-uk2007-set1-content, positive: nonspam}

methods:
  Matching clustering: {use: matching-clustering, only: webspam-uk2007-votes}
  kNN: {use: knn, only: webspam-uk2007-set1-content}

metrics: [confusion, precision, recall, f1]

claims:
  - says: 5,596 non-spam hosts are right.
    metric: tp
    dataset: webspam-uk2007-votes
    method: Matching clustering
    value: 5596
    verdict: not reproduced
  - says: 113 non-spam hosts are wrong.
    metric: fn
    dataset: webspam-uk2007-votes
    method: Matching clustering
    value: 113
    verdict: not reproduced
  - says: 334 spam hosts are right, as printed.
    metric: tn
    dataset: webspam-uk2007-votes
    method: Matching clustering
    value: 334
    verdict: not reproduced
  - says: 344 spam hosts are right, which the paper's total of 6,053 implies.
    metric: tn
    dataset: webspam-uk2007-votes
    method: Matching clustering
    value: 344
    verdict: reproduced
  - says: No spam host is wrong.
    metric: fp
    dataset: webspam-uk2007-votes
    method: Matching clustering
    value: 0
    verdict: reproduced
  - says: Precision is 100%.
    metric: precision
    dataset: webspam-uk2007-votes
    method: Matching clustering
    value: 1.00
    verdict: reproduced
  - says: Recall is 98.02%.
    metric: recall
    dataset: webspam-uk2007-votes
    method: Matching clustering
    value: 0.9802
    verdict: not reproduced
  - says: F is 0.99.
    metric: f1
    dataset: webspam-uk2007-votes
    method: Matching clustering
    value: 0.99
    verdict: reproduced
  - says: Matching clustering beats kNN.
    metric: f1
    dataset: webspam-uk2007-set1-content
    method: kNN
    differs: this is kNN's F1, on other data than the votes that the labels were made from
    verdict: not comparable

# The data on which those verdicts were reached, by the fingerprints in run.json.
recorded_on:
  webspam-uk2007-votes: b4d3ae3f33311480
  webspam-uk2007-set1-content: f0decca8a5492cc6
