# Wang, Li, Zhu, Li and Zhou, Journal of Chinese Information Processing 26(3), 2012: tables 1 to 4.
# See docs/reproduction.md.
title: Chinese sentiment classification under imbalance
remarks:
  - The paper's amazon.cn corpus is not public. These five corpora are stand-ins, so the verdicts say whether its
    orderings carry over to them.

datasets:
  - reviews-hotel
  - reviews-takeaway
  - {use: reviews-tablet, imbalance: 3}
  - {use: reviews-shampoo, imbalance: 3}
  - {use: reviews-clothes, imbalance: 3}

protocol: {use: holdout, test: 0.2, repeats: 5}

methods:
  # Table 2: one under-sample. With MaxEnt, that is table 4's UnderS.
  UnderS NB: {sampler: rus, learner: naive-bayes}
  UnderS SVM: {sampler: rus, learner: linear-svm}
  UnderS: {sampler: rus, learner: logistic}
  # Table 3: an ensemble of under-samples, for each learner.
  Ensemble NB: {use: mixed-ensemble, learners: [naive-bayes]}
  Ensemble SVM: {use: mixed-ensemble, learners: [{use: linear-svm, calibrate: true}]}
  Ensemble MaxEnt: {use: mixed-ensemble, learners: [logistic]}
  # Table 4.
  FullT: logistic
  OverS: {sampler: ros, learner: logistic}
  ClusterU: {sampler: cluster-under, learner: logistic}
  Neighbor: {sampler: neighbor-under, learner: logistic}
  OneClass: one-class                                # libSVM's default kernel, RBF
  OneClass linear: {use: one-class, kernel: linear}
  CostSensitive: {use: linear-svm, class_weight: ratio}
  CostSensitive C=0.05: {use: linear-svm, class_weight: ratio, C: 0.05}
  Mixed ensemble: mixed-ensemble
  # Not in the paper: all three learners on every bag.
  Mixed, all learners: {use: mixed-ensemble, assign: all}

metrics: [gmean]

claims:
  - says: The mixed ensemble beats CostSensitive by over 2 points.
    metric: gmean
    method: Mixed ensemble
    beats: CostSensitive
    by_over: 0.02
    verdict: reproduced
  - says: That lead holds against the SVM at C = 0.05 (our question).
    metric: gmean
    method: Mixed ensemble
    beats: CostSensitive C=0.05
    by_over: 0.02
    verdict: not reproduced
  - says: CostSensitive beats the under-samplers.
    metric: gmean
    method: CostSensitive
    beats: [UnderS, ClusterU, Neighbor]
    verdict: not reproduced
  - says: It does so at C = 0.05 (our question).
    metric: gmean
    method: CostSensitive C=0.05
    beats: [UnderS, ClusterU, Neighbor]
    verdict: inconclusive
  - says: The under-samplers beat OverS.
    metric: gmean
    method: [UnderS, ClusterU, Neighbor]
    beats: OverS
    verdict: not reproduced
  - says: OverS beats FullT.
    metric: gmean
    method: OverS
    beats: FullT
    verdict: reproduced
  - says: FullT beats OneClass.
    metric: gmean
    method: FullT
    beats: [OneClass, OneClass linear]
    verdict: reproduced
  - says: The NB ensemble beats a single under-sample.
    metric: gmean
    method: Ensemble NB
    beats: UnderS NB
    verdict: inconclusive
  - says: The SVM ensemble beats a single under-sample.
    metric: gmean
    method: Ensemble SVM
    beats: UnderS SVM
    verdict: reproduced
  - says: The MaxEnt ensemble beats a single under-sample.
    metric: gmean
    method: Ensemble MaxEnt
    beats: UnderS
    verdict: inconclusive

# The data on which those verdicts were reached, by the fingerprints in run.json.
recorded_on:
  reviews-hotel: e45fcd2c127277c5
  reviews-takeaway: 9c0493bc41adfbef
  reviews-tablet: 36f572c38de83429
  reviews-shampoo: 25693cf04433c0d7
  reviews-clothes: 0eb727ab15257853
