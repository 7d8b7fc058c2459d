# Shang and Zuo's matching clustering and its kNN rival. See docs/reproduction.md.
title: The assessors' votes on WEBSPAM-UK2007

datasets:
  - {use: webspam-uk2007-votes, protocol: whole}             # as in the paper: nothing is trained, and all is scored
  - {use: webspam-uk2007-votes, name: votes in folds}        # the same, so that kNN can learn from them
  - {use: webspam-uk2007-set1-content, positive: nonspam}    # the hosts' features, on which the paper ran kNN

protocol: {use: cv, folds: 10, copies: split}

methods:
  Matching clustering: {use: matching-clustering, only: [webspam-uk2007-votes, votes in folds]}
  kNN: {use: knn, only: [votes in folds, webspam-uk2007-set1-content]}

metrics: [confusion, precision, recall, f1]

include: [papers/matching-clustering.yaml, papers/copies.yaml, tables/matching-clustering.yaml,
          claims/matching-clustering.yaml]
