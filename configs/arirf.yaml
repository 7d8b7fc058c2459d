# See docs/reproduction.md.
paper: Zheng, Liu, He and Fu, a random forest with hybrid sampling for imbalanced data (ARIRF)
title: ARIRF and its nine rivals
remarks:
  - The paper gives no boosting settings. Ours were chosen after seeing test scores, in the rivals' favour. They are 50
    rounds of depth-3 trees at learning rate 0.1, and 10 members of 10 rounds for EasyEnsemble.
  - "As in the paper, the splits take no notice of copied rows (copies: split)."
quoted: NIBoost's AUC of 0.8888 on ecoli

datasets:
  - ecoli
  - optical_digits
  - scene
  - libras_move
  - solar_flare_m0
  - oil
  - letter_img
  - ozone_level
  - mammography
  - abalone_19
  - {use: yeast_me2, remark: &ours "our choice, for one of the three sets that the paper's text does not name"}
  - {use: us_crime, remark: *ours}
  - {use: thyroid_sick, remark: *ours}

protocol: {use: cv, folds: 10, copies: split}

methods:
  CART: cart
  ADASYN+CART: {sampler: adasyn, learner: cart}
  SMOTEENN+CART: {sampler: smote-enn, learner: cart}
  EasyEnsemble: easy-ensemble
  ADASYNBoost: adasynboost
  RUSBoost: rusboost
  RF: random-forest
  ADASYN+RF: {sampler: adasyn, learner: random-forest}
  SMOTE+RUS+RF: {sampler: [{use: smote, ratio: 0.5}, rus], learner: random-forest}
  ARIRF 0.2: {use: arirf, alpha: 0.2}
  ARIRF 0.2-0.5: {use: arirf, alpha: [0.2, 0.5]}
  ARIRF 0.5-0.8: {use: arirf, alpha: [0.5, 0.8]}
  ARIRF tuned: {use: arirf, tune: {grid: {alpha: [0.2, [0.2, 0.5], [0.5, 0.8]]}, metric: gmean, folds: 3}}
  ARIRF_max: {best_of: [ARIRF 0.2, ARIRF 0.2-0.5, ARIRF 0.5-0.8]}

metrics: [gmean, auc, balanced_accuracy]

tables:
  - name: Table 2
    caption: The data sets
    columns: facts
    facts: [rows, features, positive, negative, ratio]
    labels: {positive: Minority, negative: Majority}
  - &results
    name: Table 3
    caption: G-mean in 10-fold cross-validation
    rows: datasets
    columns: methods
    metrics: gmean
    sd: false
    summary: rank
    labels:
      CART: CTree
      ADASYN+CART: ADASYNTree
      SMOTEENN+CART: SmoteENNTree
      ADASYN+RF: ADASYNRF
      SMOTE+RUS+RF: SRRF
  - {<<: *results, name: Table 4, caption: AUC from scores, metrics: auc}
  - <<: *results
    name: Table 4b
    caption: AUC from predicted classes, as the paper may mean it, of ARIRF and its two closest rivals
    rows: methods
    columns: datasets
    methods: [EasyEnsemble, RUSBoost, ARIRF tuned, ARIRF_max]
    metrics: balanced_accuracy
    summary: []

claims:
  # Table 3
  - {says: ARIRF has G-mean 0.98 on letter_img.,
     metric: gmean, dataset: letter_img, method: ARIRF_max, value: 0.98, verdict: not reproduced}
  - {says: ARIRF_max is first by G-mean on 9 of 13 sets.,
     metric: gmean, method: ARIRF_max,
     beats: &rivals [CART, ADASYN+CART, SMOTEENN+CART, EasyEnsemble, ADASYNBoost, RUSBoost, RF, ADASYN+RF,
       SMOTE+RUS+RF], wins: 9, verdict: inconclusive}
  - {says: It is second by G-mean on 3 more.,
     metric: gmean, method: ARIRF_max, beats: *rivals, wins: 12, place: 2, verdict: inconclusive}
  - {says: The 9 first places also hold with alpha chosen on the training folds.,
     own_question: true, metric: gmean, method: ARIRF tuned, beats: *rivals, wins: 9, verdict: inconclusive}
  - {says: "CART does well on letter_img and optical_digits, taken as above 0.9 (G-mean).",
     finding: CART does well, metric: gmean, dataset: [letter_img, optical_digits], method: CART, above: 0.9,
     verdict: inconclusive}
  - {says: CART is the worst on scene (G-mean).,
     finding: CART on scene, metric: gmean, dataset: scene,
     method: &others [ADASYN+CART, SMOTEENN+CART, EasyEnsemble, ADASYNBoost, RUSBoost, RF, ADASYN+RF, SMOTE+RUS+RF,
       ARIRF_max], beats: CART, verdict: not reproduced}
  - {says: CART is the worst on oil (G-mean).,
     finding: CART on oil, metric: gmean, dataset: oil, method: *others, beats: CART, verdict: inconclusive}
  - {says: CART is the worst on abalone_19 (G-mean).,
     finding: CART on abalone_19, metric: gmean, dataset: abalone_19, method: *others, beats: CART,
     verdict: inconclusive}
  - {says: RUSBoost is first on oil (G-mean).,
     finding: first on oil, metric: gmean, dataset: oil, method: RUSBoost,
     beats: &but-rusboost [CART, ADASYN+CART, SMOTEENN+CART, EasyEnsemble, ADASYNBoost, RF, ADASYN+RF, SMOTE+RUS+RF,
       ARIRF_max], verdict: inconclusive}
  - {says: EasyEnsemble is second on oil (G-mean).,
     finding: second on oil, metric: gmean, dataset: oil, method: EasyEnsemble,
     beats: &but-both [CART, ADASYN+CART, SMOTEENN+CART, ADASYNBoost, RF, ADASYN+RF, SMOTE+RUS+RF, ARIRF_max],
     verdict: inconclusive}

  # Table 4, read as AUC from scores
  - {says: ARIRF has 0.912 on ecoli (AUC from scores).,
     finding: AUC on ecoli, metric: auc, dataset: ecoli, method: ARIRF_max, value: 0.912, verdict: not reproduced}
  - {says: It is above NIBoost's quoted 0.8888 there (AUC from scores).,
     finding: above NIBoost, metric: auc, dataset: ecoli, method: ARIRF_max, above: 0.8888, verdict: reproduced}
  - {says: ARIRF has 0.929 on libras_move (AUC from scores).,
     finding: AUC on libras_move, metric: auc, dataset: libras_move, method: ARIRF_max, value: 0.929,
     verdict: not reproduced}
  - {says: RUSBoost has 0.87 on libras_move (AUC from scores).,
     finding: RUSBoost on libras_move, metric: auc, dataset: libras_move, method: RUSBoost, value: 0.87,
     verdict: not reproduced}
  - {says: ARIRF_max is first on 10 of 13 sets (AUC from scores).,
     finding: first by AUC, metric: auc, method: ARIRF_max, beats: *rivals, wins: 10, verdict: inconclusive}
  - {says: It is second on 2 more (AUC from scores).,
     finding: second by AUC, metric: auc, method: ARIRF_max, beats: *rivals, wins: 12, place: 2, verdict: inconclusive}
  - {says: It is 6.42% above RUSBoost on abalone_19 (AUC from scores).,
     finding: lead on abalone_19, metric: auc, dataset: abalone_19, method: ARIRF_max, beats: RUSBoost, by: 0.0642,
     relative: true, verdict: not reproduced}
  - {says: It is below RUSBoost on oil and ozone_level (AUC from scores).,
     finding: below RUSBoost, metric: auc, dataset: [oil, ozone_level], method: RUSBoost, beats: ARIRF_max, wins: 2,
     verdict: inconclusive}
  - {says: It is above RUSBoost on the other named sets (AUC from scores).,
     finding: above RUSBoost, metric: auc,
     dataset: &named [ecoli, optical_digits, scene, libras_move, solar_flare_m0, letter_img, mammography, abalone_19],
     method: ARIRF_max, beats: RUSBoost, wins: 8, verdict: inconclusive}
  - {says: "CART does well on letter_img and optical_digits, taken as above 0.9 (AUC from scores).",
     finding: CART does well, metric: auc, dataset: [letter_img, optical_digits], method: CART, above: 0.9,
     verdict: inconclusive}
  - {says: CART is the worst on scene (AUC from scores).,
     finding: CART on scene, metric: auc, dataset: scene, method: *others, beats: CART, verdict: inconclusive}
  - {says: CART is the worst on oil (AUC from scores).,
     finding: CART on oil, metric: auc, dataset: oil, method: *others, beats: CART, verdict: inconclusive}
  - {says: CART is the worst on abalone_19 (AUC from scores).,
     finding: CART on abalone_19, metric: auc, dataset: abalone_19, method: *others, beats: CART, verdict: inconclusive}
  - {says: RUSBoost is first on oil (AUC from scores).,
     finding: first on oil, metric: auc, dataset: oil, method: RUSBoost, beats: *but-rusboost, verdict: inconclusive}
  - {says: EasyEnsemble is second on oil (AUC from scores).,
     finding: second on oil, metric: auc, dataset: oil, method: EasyEnsemble, beats: *but-both, verdict: inconclusive}

  # Table 4, read as AUC from classes
  - {says: ARIRF has 0.912 on ecoli (AUC from classes).,
     finding: AUC on ecoli, metric: balanced_accuracy, dataset: ecoli, method: ARIRF_max, value: 0.912,
     verdict: reproduced}
  - {says: It is above NIBoost's quoted 0.8888 there (AUC from classes).,
     finding: above NIBoost, metric: balanced_accuracy, dataset: ecoli, method: ARIRF_max, above: 0.8888,
     verdict: inconclusive}
  - {says: ARIRF has 0.929 on libras_move (AUC from classes).,
     finding: AUC on libras_move, metric: balanced_accuracy, dataset: libras_move, method: ARIRF_max, value: 0.929,
     verdict: reproduced}
  - {says: RUSBoost has 0.87 on libras_move (AUC from classes).,
     finding: RUSBoost on libras_move, metric: balanced_accuracy, dataset: libras_move, method: RUSBoost, value: 0.87,
     verdict: reproduced}
  - {says: ARIRF_max is first on 10 of 13 sets (AUC from classes).,
     finding: first by AUC, metric: balanced_accuracy, method: ARIRF_max, beats: *rivals, wins: 10,
     verdict: inconclusive}
  - {says: It is second on 2 more (AUC from classes).,
     finding: second by AUC, metric: balanced_accuracy, method: ARIRF_max, beats: *rivals, wins: 12, place: 2,
     verdict: inconclusive}
  - {says: It is 6.42% above RUSBoost on abalone_19 (AUC from classes).,
     finding: lead on abalone_19, metric: balanced_accuracy, dataset: abalone_19, method: ARIRF_max, beats: RUSBoost,
     by: 0.0642, relative: true, verdict: inconclusive}
  - {says: It is below RUSBoost on oil and ozone_level (AUC from classes).,
     finding: below RUSBoost, metric: balanced_accuracy, dataset: [oil, ozone_level], method: RUSBoost,
     beats: ARIRF_max, wins: 2, verdict: inconclusive}
  - {says: It is above RUSBoost on the other named sets (AUC from classes).,
     finding: above RUSBoost, metric: balanced_accuracy, dataset: *named, method: ARIRF_max, beats: RUSBoost, wins: 8,
     verdict: inconclusive}
  - {says: "CART does well on letter_img and optical_digits, taken as above 0.9 (AUC from classes).",
     finding: CART does well, metric: balanced_accuracy, dataset: [letter_img, optical_digits], method: CART,
     above: 0.9, verdict: inconclusive}
  - {says: CART is the worst on scene (AUC from classes).,
     finding: CART on scene, metric: balanced_accuracy, dataset: scene, method: *others, beats: CART,
     verdict: inconclusive}
  - {says: CART is the worst on oil (AUC from classes).,
     finding: CART on oil, metric: balanced_accuracy, dataset: oil, method: *others, beats: CART, verdict: inconclusive}
  - {says: CART is the worst on abalone_19 (AUC from classes).,
     finding: CART on abalone_19, metric: balanced_accuracy, dataset: abalone_19, method: *others, beats: CART,
     verdict: inconclusive}
  - {says: RUSBoost is first on oil (AUC from classes).,
     finding: first on oil, metric: balanced_accuracy, dataset: oil, method: RUSBoost, beats: *but-rusboost,
     verdict: inconclusive}
  - {says: EasyEnsemble is second on oil (AUC from classes).,
     finding: second on oil, metric: balanced_accuracy, dataset: oil, method: EasyEnsemble, beats: *but-both,
     verdict: inconclusive}

# The data on which those verdicts were reached, by the fingerprints in run.json.
recorded_on:
  ecoli: ae9e6a1d6e8fad81
  optical_digits: b48e283bf29d88c4
  scene: 852e8ab35bb351d6
  libras_move: 09b79c23baf0663b
  solar_flare_m0: 3a44b5457e8c7cc8
  oil: 9d8afc5ee04d9f05
  letter_img: fc326c77cfbb940e
  ozone_level: 82f37974c62fd07a
  mammography: db7db704576643d6
  abalone_19: 50eafab6368261fa
  yeast_me2: ca2d4f6ce05c2e81
  us_crime: 1d31e4f1abb9a4df
  thyroid_sick: c247c1a1082f44ac
