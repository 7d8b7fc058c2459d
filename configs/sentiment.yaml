# See docs/reproduction.md.
paper: Wang, Li, Zhu, Li and Zhou (2012), Chinese sentiment classification on imbalanced data
title: Eleven review corpora
remarks:
  - The paper's amazon.cn corpus is not public. The verdicts say whether its orderings carry over to these stand-ins.
  - As in the paper, the SVM has SVMlight's default C, and CostSensitive has libSVM's, which is 1. The C of 0.05 was
    chosen after seeing test scores.
  - "As in the paper, the splits take no notice of copied rows (copies: split)."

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

tables:
  - name: Table 1
    caption: The classes of each domain
    columns: facts
    facts: [negative, positive, ratio]
    labels:
      <<: &corpora
        {reviews-hotel: hotel, reviews-takeaway: takeaway, reviews-tablet: tablet, reviews-shampoo: shampoo,
         reviews-clothes: clothes, reviews-books: books, reviews-phone: phone, reviews-fruit: fruit, reviews-milk: milk,
         reviews-computer: computer, reviews-water-heater: heater}
      negative: Majority
      positive: Minority
  - &results
    name: Table 2
    caption: G-mean of one under-sample
    methods: [UnderS, UnderS SVMlight, UnderS NB, UnderS SVM]
    sd: false
    summary: mean
    labels: {<<: *corpora, UnderS: MaxEnt, UnderS SVMlight: SVM, UnderS NB: NB, UnderS SVM: "SVM, C = 1"}
  - <<: *results
    name: Table 3
    caption: G-mean of an ensemble of under-samples
    methods: [Ensemble MaxEnt, Ensemble SVMlight, Ensemble NB, Ensemble SVM]
    labels: {<<: *corpora, Ensemble MaxEnt: MaxEnt, Ensemble SVMlight: SVM, Ensemble NB: NB, Ensemble SVM: "SVM, C = 1"}
  - <<: *results
    name: Table 4
    caption: G-mean of the methods for imbalance. The rows after OurApproach are not in the paper
    methods: [FullT, OverS, UnderS, ClusterU, Neighbor, OneClass, CostSensitive, Mixed SVMlight,
              OneClass linear, CostSensitive SVMlight, CostSensitive C=0.05, Mixed ensemble, "Mixed, all learners"]
    labels:
      <<: *corpora
      Mixed SVMlight: OurApproach
      OneClass linear: OneClass, linear
      CostSensitive SVMlight: CostSensitive, SVMlight's C
      CostSensitive C=0.05: CostSensitive, C = 0.05
      Mixed ensemble: OurApproach, C = 1
      Mixed, all learners: All learners per bag, C = 1

claims:
  # Each corpus counts once. The paper's one figure for a clear lead is 2 points. Half of that is the margin both ways:
  # a smaller gap is "alike", and no clear lead.

  # Tables 2 and 3
  - {says: The three learners are alike on one under-sample.,
     finding: &alike The three learners are alike., metric: gmean, across: true, method: [UnderS, UnderS SVMlight,
     UnderS NB], alike: 0.01, verdict: inconclusive}
  - {says: The three learners are alike as ensembles.,
     finding: *alike, metric: gmean, across: true, method: [Ensemble MaxEnt, Ensemble SVMlight, Ensemble NB],
     alike: 0.01, verdict: inconclusive}
  - {says: The MaxEnt ensemble beats a single under-sample.,
     metric: gmean, across: true, method: Ensemble MaxEnt, beats: UnderS, verdict: reproduced}
  - {says: "The SVM ensemble beats a single under-sample, at SVMlight's C.",
     metric: gmean, across: true, method: Ensemble SVMlight, beats: UnderS SVMlight, verdict: reproduced}
  - {says: The NB ensemble beats a single under-sample.,
     metric: gmean, across: true, method: Ensemble NB, beats: UnderS NB, verdict: reproduced}

  # Table 4
  - {says: The mixed ensemble clearly beats all the other methods.,
     metric: gmean, across: true, method: Mixed SVMlight, beats: &others [FullT, OverS, UnderS, ClusterU, Neighbor,
     OneClass, OneClass linear, CostSensitive], by_over: 0.01, verdict: inconclusive}
  - {says: The mixed ensemble beats CostSensitive by over 2 points.,
     metric: gmean, across: true, method: Mixed SVMlight, beats: CostSensitive, by_over: 0.02, verdict: reproduced}
  - {says: The mixed ensemble beats the ensembles of one learner.,
     metric: gmean, across: true, method: Mixed SVMlight, beats: [Ensemble MaxEnt, Ensemble SVMlight, Ensemble NB],
     verdict: inconclusive}
  - {says: CostSensitive beats the under-samplers.,
     metric: gmean, across: true, method: CostSensitive, beats: &under [UnderS, ClusterU, Neighbor],
     verdict: not reproduced}
  - {says: The under-samplers are alike.,
     metric: gmean, across: true, method: *under, alike: 0.01, effect: {method: UnderS, beats: OverS},
     verdict: inconclusive}
  - {says: The under-samplers beat OverS.,
     metric: gmean, across: true, method: *under, beats: OverS, verdict: inconclusive}
  - {says: OverS beats FullT.,
     metric: gmean, across: true, method: OverS, beats: FullT, verdict: reproduced}
  - {says: FullT beats OneClass.,
     metric: gmean, across: true, method: FullT, beats: [OneClass, OneClass linear], verdict: reproduced}

  # How much rests on the margin, and on the SVMs' C
  - {says: "The mixed ensemble is ahead of all the other methods, if only by a little.",
     own_question: true, metric: gmean, across: true, method: Mixed SVMlight, beats: *others, verdict: inconclusive}
  - {says: "The mixed ensemble is ahead of all the other methods, at C = 1.",
     own_question: true, metric: gmean, across: true, method: Mixed ensemble, beats: *others, verdict: inconclusive}
  - {says: "The three learners are alike on one under-sample, at C = 1.",
     own_question: true, metric: gmean, across: true, method: [UnderS, UnderS SVM, UnderS NB], alike: 0.01,
     verdict: not reproduced}
  - {says: "The SVM ensemble beats a single under-sample, at C = 1.",
     own_question: true, metric: gmean, across: true, method: Ensemble SVM, beats: UnderS SVM, verdict: reproduced}
  - &lead {says: The mixed ensemble beats CostSensitive by over 2 points when that has a smaller C.,
     own_question: true, metric: gmean, across: true, method: Mixed SVMlight, beats: CostSensitive SVMlight,
     by_over: 0.02, reading: SVMlight's C, verdict: inconclusive}
  - {<<: *lead, beats: CostSensitive C=0.05, reading: C = 0.05, verdict: inconclusive}
  - &smaller {says: CostSensitive beats the under-samplers when it has a smaller C.,
     own_question: true, metric: gmean, across: true, method: CostSensitive SVMlight, beats: *under,
     reading: SVMlight's C, verdict: inconclusive}
  - {<<: *smaller, method: CostSensitive C=0.05, reading: C = 0.05, verdict: inconclusive}

# The data on which those verdicts were reached, by the fingerprints in run.json.
recorded_on:
  reviews-hotel: e45fcd2c127277c5
  reviews-takeaway: 9c0493bc41adfbef
  reviews-tablet: 36f572c38de83429
  reviews-shampoo: 25693cf04433c0d7
  reviews-clothes: 0eb727ab15257853
  reviews-books: 8fcdc8be9781994d
  reviews-phone: d92b36a8128cd88b
  reviews-fruit: 8add74a587865c68
  reviews-milk: b138cf5f4f25fad1
  reviews-computer: 8de76bb31e9923da
  reviews-water-heater: 780b6a07cc73c6dd
