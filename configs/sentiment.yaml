# Wang et al.'s mixed ensemble and its rivals, on Chinese reviews. See docs/reproduction.md.
title: Eleven review corpora

# Every category of the shopping reviews but its hotels, which mostly repeat reviews-hotel. The paper's ratios lie
# between 2 and 4, so the categories that are nearly balanced are cut to 1:3.
datasets:
  - reviews-hotel
  - reviews-takeaway
  - {use: reviews-tablet, imbalance: 3}
  - {use: reviews-shampoo, imbalance: 3}
  - {use: reviews-clothes, imbalance: 3}
  - {use: reviews-books, imbalance: 3}
  - {use: reviews-phone, imbalance: 3}
  - {use: reviews-fruit, imbalance: 3}
  - {use: reviews-milk, imbalance: 3}
  - {use: reviews-computer, imbalance: 3}
  - reviews-water-heater

protocol: {use: holdout, test: 0.2, repeats: 5, copies: split}

methods:
  # Table 2: one under-sample. With MaxEnt, that is table 4's UnderS.
  UnderS NB: {sampler: rus, learner: naive-bayes}
  UnderS SVM: {sampler: rus, learner: linear-svm}
  UnderS: {sampler: rus, learner: logistic}
  # Table 3: an ensemble of under-samples, for each learner.
  Ensemble NB: {use: mixed-ensemble, learners: [naive-bayes]}
  Ensemble SVM: {use: mixed-ensemble, learners: [{use: linear-svm, calibration: sigmoid}]}
  Ensemble MaxEnt: {use: mixed-ensemble, learners: [logistic]}
  # Table 4.
  FullT: logistic
  OverS: {sampler: ros, learner: logistic}
  ClusterU: {sampler: cluster-under, learner: logistic}
  Neighbor: {sampler: neighbor-under, learner: logistic}
  OneClass: one-class                                # libSVM's default kernel, RBF
  OneClass linear: {use: one-class, kernel: linear}
  CostSensitive: {use: linear-svm, class_weight: ratio}
  CostSensitive RBF: {use: svm, class_weight: ratio, gamma: auto}       # libSVM's defaults
  CostSensitive RBF scaled: {use: svm, class_weight: ratio}             # scikit-learn's gamma
  CostSensitive C=0.05: {use: linear-svm, class_weight: ratio, C: 0.05}
  Mixed ensemble: mixed-ensemble
  # The same with the C that SVMlight, the paper's SVM, takes by default. The others have C = 1.
  UnderS SVMlight: {sampler: rus, learner: {use: linear-svm, C: svmlight}}
  Ensemble SVMlight: {use: mixed-ensemble, learners: [&light {use: linear-svm, C: svmlight, calibration: sigmoid}]}
  CostSensitive SVMlight: {use: linear-svm, class_weight: ratio, C: svmlight}
  Mixed SVMlight: {use: mixed-ensemble, learners: [naive-bayes, logistic, *light]}
  # Not in the paper: all three learners on every bag.
  Mixed, all learners: {use: mixed-ensemble, assign: all}

metrics: [gmean]

include: [papers/sentiment.yaml, papers/copies.yaml, tables/sentiment.yaml, claims/sentiment.yaml]
