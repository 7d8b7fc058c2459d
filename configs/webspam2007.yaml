# Chen and Lu's three under-sampling ensembles and their rivals, on UK2007. See docs/reproduction.md.
title: WEBSPAM-UK2007

datasets:
  - {use: webspam-uk2007, optional: true}       # the paper's features: imbal fetch webspam-uk2007
  - {use: webspam-uk2007-set1-content, protocol: {use: cv, copies: split}}     # stand-ins, of the training hosts alone
  - {use: webspam-uk2007-set1-link, protocol: {use: cv, copies: split}}
  - webspam-uk2007-obvious                      # the official split, with 2 features

protocol: {use: official, repeats: 5, copies: split}

methods:
  # The baselines
  CART: cart
  Bagging: {use: bagging, size: {per_ratio: 9, odd: true}, combine: vote}   # as many members as RUS-multiple
  AdaBoost unpruned: {use: adaboost, learner: cart}

  # The paper's methods. odd: an odd number of bags, so that no vote is tied
  RUS-once: {use: rus-once, odd: true}
  RUS-multiple: {use: rus-multiple, odd: true}
  RUS-replacement: {use: rus-replacement, odd: true}

  # Not in the paper's table, and in none of its claims
  RF+US: {use: rf-us, odd: true}
  Always spam: {use: constant, always: positive}
  AdaBoost: adaboost                            # trees of depth 3

metrics: [accuracy, f1, auc, gmean]

include: [papers/webspam.yaml, papers/copies.yaml, tables/webspam2007.yaml, claims/webspam2007.yaml]
