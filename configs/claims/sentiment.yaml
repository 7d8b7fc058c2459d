# Each corpus counts once. The paper's one figure for a clear lead is 2 points. Half of that is the margin both ways:
# a smaller gap is "alike", and no clear or large lead.
cases:
  learners:
    MaxEnt: {method: Ensemble MaxEnt, beats: UnderS}
    SVM: {method: Ensemble SVMlight, beats: UnderS SVMlight}
    NB: {method: Ensemble NB, beats: UnderS NB}

claims:
  # The conclusion, and Table 4
  - says: Its ensemble clearly beats all the other methods.
    main: true
    metric: gmean
    across: true
    method: Mixed SVMlight
    beats: &others [FullT, OverS, UnderS, ClusterU, Neighbor, OneClass, OneClass linear, CostSensitive,
                    CostSensitive RBF, CostSensitive RBF scaled]
    by_over: 0.01
    verdict: inconclusive

  - says: It beats the cost-sensitive SVM by over 2 points.
    headline: true
    metric: gmean
    across: true
    method: Mixed SVMlight
    by_over: 0.02
    readings:
      a linear SVM: {beats: CostSensitive}
      libSVM's RBF kernel: {beats: CostSensitive RBF}
      a scaled RBF kernel: {beats: CostSensitive RBF scaled}
    verdict: inconclusive

  - says: The cost-sensitive SVM beats the under-samplers.
    metric: gmean
    across: true
    beats: [UnderS, ClusterU, Neighbor]
    readings:
      a linear SVM: {method: CostSensitive}
      libSVM's RBF kernel: {method: CostSensitive RBF}
      a scaled RBF kernel: {method: CostSensitive RBF scaled}
    verdict: inconclusive

  - says: The mixed ensemble beats the ensembles of one learner.
    metric: gmean
    across: true
    method: Mixed SVMlight
    beats: [Ensemble MaxEnt, Ensemble SVMlight, Ensemble NB]
    verdict: inconclusive

  - says: The under-samplers are alike.
    metric: gmean
    across: true
    method: [UnderS, ClusterU, Neighbor]
    alike: 0.01
    effect: {method: UnderS, beats: OverS}
    verdict: inconclusive

  - says: The under-samplers beat OverS.
    metric: gmean
    across: true
    method: [UnderS, ClusterU, Neighbor]
    beats: OverS
    verdict: inconclusive

  - says: OverS beats FullT.
    metric: gmean
    across: true
    method: OverS
    beats: FullT
    verdict: reproduced

  - says: FullT beats OneClass.
    metric: gmean
    across: true
    method: FullT
    beats: [OneClass, OneClass linear]
    verdict: reproduced

  # Tables 2 and 3
  - says: An ensemble far outdoes one under-sample.
    headline: true
    metric: gmean
    across: true
    by_over: 0.01
    parts: learners
    verdict: not reproduced

  - says: The three learners are alike.
    metric: gmean
    across: true
    alike: 0.01
    parts:
      on one under-sample: {method: [UnderS, UnderS SVMlight, UnderS NB]}
      as ensembles: {method: [Ensemble MaxEnt, Ensemble SVMlight, Ensemble NB]}
    verdict: inconclusive

  # How much rests on the margin, and on the SVMs' C
  - says: An ensemble beats a single under-sample, if only by a little.
    own_question: true
    metric: gmean
    across: true
    parts: learners
    verdict: reproduced

  - says: The mixed ensemble is ahead of all the other methods, if only by a little.
    own_question: true
    metric: gmean
    across: true
    beats: *others
    readings:
      SVMlight's C: {method: Mixed SVMlight}
      C = 1: {method: Mixed ensemble}
    verdict: inconclusive

  - says: The three learners are alike on one under-sample, at C = 1.
    own_question: true
    metric: gmean
    across: true
    method: [UnderS, UnderS SVM, UnderS NB]
    alike: 0.01
    verdict: not reproduced

  - says: The SVM ensemble beats a single under-sample, at C = 1.
    own_question: true
    metric: gmean
    across: true
    method: Ensemble SVM
    beats: UnderS SVM
    verdict: reproduced

  - says: The mixed ensemble beats the linear cost-sensitive SVM by over 2 points when that has a smaller C.
    own_question: true
    metric: gmean
    across: true
    method: Mixed SVMlight
    by_over: 0.02
    readings:
      SVMlight's C: {beats: CostSensitive SVMlight}
      C = 0.05: {beats: CostSensitive C=0.05}
    verdict: inconclusive

  - says: The linear cost-sensitive SVM beats the under-samplers when it has a smaller C.
    own_question: true
    metric: gmean
    across: true
    beats: [UnderS, ClusterU, Neighbor]
    readings:
      SVMlight's C: {method: CostSensitive SVMlight}
      C = 0.05: {method: CostSensitive C=0.05}
    verdict: inconclusive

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
