# Zheng, Liu, He and Fu: tables 2 to 4. See docs/reproduction.md.
title: ARIRF and its nine rivals
remarks:
  - The paper gives no boosting settings. Ours are 50 rounds of depth-3 trees at learning rate 0.1; EasyEnsemble
    has 10 members of 10 rounds.
  - The paper's AUC may come from predicted classes, which makes it balanced accuracy. Both are shown.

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

claims:
  - says: ARIRF has G-mean 0.98 on letter_img.
    metric: gmean
    dataset: letter_img
    method: ARIRF_max
    value: 0.98
    verdict: not reproduced
  - says: ARIRF_max is first by G-mean on 9 of 13 sets.
    metric: gmean
    method: ARIRF_max
    beats: &rivals [CART, ADASYN+CART, SMOTEENN+CART, EasyEnsemble, ADASYNBoost, RUSBoost, RF, ADASYN+RF, SMOTE+RUS+RF]
    wins: 9
    verdict: inconclusive
  - says: It is second by G-mean on 3 more.
    metric: gmean
    method: ARIRF_max
    beats: *rivals
    wins: 12
    place: 2
    verdict: reproduced
  - says: The 9 first places also hold with alpha chosen on the training folds (our question).
    metric: gmean
    method: ARIRF tuned
    beats: *rivals
    wins: 9
    verdict: inconclusive

  # Reading the paper's figures as AUC from scores
  - says: ARIRF has 0.912 on ecoli (AUC from scores).
    metric: auc
    dataset: ecoli
    method: ARIRF_max
    value: 0.912
    verdict: not reproduced
  - says: ARIRF has 0.929 on libras_move (AUC from scores).
    metric: auc
    dataset: libras_move
    method: ARIRF_max
    value: 0.929
    verdict: not reproduced
  - says: RUSBoost has 0.87 on libras_move (AUC from scores).
    metric: auc
    dataset: libras_move
    method: RUSBoost
    value: 0.87
    verdict: not reproduced
  - says: ARIRF_max is first on 10 of 13 sets (AUC from scores).
    metric: auc
    method: ARIRF_max
    beats: *rivals
    wins: 10
    verdict: inconclusive
  - says: It is second on 2 more (AUC from scores).
    metric: auc
    method: ARIRF_max
    beats: *rivals
    wins: 12
    place: 2
    verdict: inconclusive
  - says: It is 6.42% above RUSBoost on abalone_19 (AUC from scores).
    metric: auc
    dataset: abalone_19
    method: ARIRF_max
    beats: RUSBoost
    by: 0.0642
    relative: true
    verdict: not reproduced
  - says: It is below RUSBoost on oil and ozone_level (AUC from scores).
    metric: auc
    dataset: [oil, ozone_level]
    method: RUSBoost
    beats: ARIRF_max
    wins: 2
    verdict: inconclusive
  - says: It is above RUSBoost on the other named sets (AUC from scores).
    metric: auc
    dataset: [ecoli, optical_digits, scene, libras_move, solar_flare_m0, letter_img, mammography, abalone_19]
    method: ARIRF_max
    beats: RUSBoost
    wins: 8
    verdict: reproduced

  # Reading the paper's figures as AUC from classes
  - says: ARIRF has 0.912 on ecoli (AUC from classes).
    metric: balanced_accuracy
    dataset: ecoli
    method: ARIRF_max
    value: 0.912
    verdict: reproduced
  - says: ARIRF has 0.929 on libras_move (AUC from classes).
    metric: balanced_accuracy
    dataset: libras_move
    method: ARIRF_max
    value: 0.929
    verdict: reproduced
  - says: RUSBoost has 0.87 on libras_move (AUC from classes).
    metric: balanced_accuracy
    dataset: libras_move
    method: RUSBoost
    value: 0.87
    verdict: reproduced
  - says: ARIRF_max is first on 10 of 13 sets (AUC from classes).
    metric: balanced_accuracy
    method: ARIRF_max
    beats: *rivals
    wins: 10
    verdict: inconclusive
  - says: It is second on 2 more (AUC from classes).
    metric: balanced_accuracy
    method: ARIRF_max
    beats: *rivals
    wins: 12
    place: 2
    verdict: reproduced
  - says: It is 6.42% above RUSBoost on abalone_19 (AUC from classes).
    metric: balanced_accuracy
    dataset: abalone_19
    method: ARIRF_max
    beats: RUSBoost
    by: 0.0642
    relative: true
    verdict: inconclusive
  - says: It is below RUSBoost on oil and ozone_level (AUC from classes).
    metric: balanced_accuracy
    dataset: [oil, ozone_level]
    method: RUSBoost
    beats: ARIRF_max
    wins: 2
    verdict: inconclusive
  - says: It is above RUSBoost on the other named sets (AUC from classes).
    metric: balanced_accuracy
    dataset: [ecoli, optical_digits, scene, libras_move, solar_flare_m0, letter_img, mammography, abalone_19]
    method: ARIRF_max
    beats: RUSBoost
    wins: 8
    verdict: inconclusive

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
