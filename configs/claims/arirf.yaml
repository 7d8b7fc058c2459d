cases:
  auc:                       # the paper does not say which. From predicted classes, AUC is balanced accuracy
    AUC from scores: {metric: auc}
    AUC from classes: {metric: balanced_accuracy}
  both tables:
    G-mean: {metric: gmean}
    AUC: {readings: auc}

claims:
  # The conclusion. Across the 13 sets, alpha is chosen on the training folds
  - says: ARIRF beats its nine rivals by G-mean.
    main: true
    metric: gmean
    across: true
    method: ARIRF tuned
    beats: &rivals [CART, ADASYN+CART, SMOTEENN+CART, EasyEnsemble, ADASYNBoost, RUSBoost, RF, ADASYN+RF, SMOTE+RUS+RF]
    verdict: inconclusive

  - says: ARIRF beats its nine rivals by AUC.
    across: true
    method: ARIRF tuned
    beats: *rivals
    readings: auc
    verdict: inconclusive

  - says: ARIRF_max, picked on test folds, is first by G-mean on 9 sets.
    headline: true
    metric: gmean
    method: ARIRF_max
    beats: *rivals
    wins: 9
    verdict: inconclusive

  - says: ARIRF_max is first by AUC on 10 of 13 sets.
    headline: true
    method: ARIRF_max
    beats: *rivals
    wins: 10
    readings: auc
    verdict: inconclusive

  # Table 3
  - says: ARIRF has G-mean 0.98 on letter_img.
    metric: gmean
    dataset: letter_img
    method: ARIRF_max
    value: 0.98
    within: 0.01
    verdict: inconclusive

  - says: ARIRF_max is first or second by G-mean on 12 sets.
    metric: gmean
    method: ARIRF_max
    beats: *rivals
    wins: 12
    place: 2
    verdict: inconclusive

  - says: The 9 first places also hold with alpha chosen on the training folds.
    own_question: true
    metric: gmean
    method: ARIRF tuned
    beats: *rivals
    wins: 9
    verdict: inconclusive

  # Table 4. The margin of a level is under half of the paper's own lead over NIBoost, which is 0.023
  - says: ARIRF has AUC 0.912 on ecoli.
    dataset: ecoli
    method: ARIRF_max
    value: 0.912
    within: 0.01
    readings: auc
    verdict: inconclusive

  - says: ARIRF's AUC on ecoli is above NIBoost's quoted 0.8888.
    dataset: ecoli
    method: ARIRF_max
    above: 0.8888
    readings: auc
    verdict: inconclusive

  - says: ARIRF has AUC 0.929 on libras_move.
    dataset: libras_move
    method: ARIRF_max
    value: 0.929
    within: 0.01
    readings: auc
    verdict: inconclusive

  - says: RUSBoost has AUC 0.87 on libras_move.
    dataset: libras_move
    method: RUSBoost
    value: 0.87
    within: 0.01
    readings: auc
    verdict: inconclusive

  - says: ARIRF_max is first or second by AUC on 12 sets.
    method: ARIRF_max
    beats: *rivals
    wins: 12
    place: 2
    readings: auc
    verdict: inconclusive

  - says: ARIRF's AUC is 6.42% above RUSBoost's on abalone_19.
    dataset: abalone_19
    method: ARIRF_max
    beats: RUSBoost
    by: 0.0642
    relative: true
    within: 0.01
    readings: auc
    verdict: inconclusive

  - says: ARIRF's AUC is below RUSBoost's on oil and ozone_level.
    dataset: [oil, ozone_level]
    method: RUSBoost
    beats: ARIRF_max
    wins: 2
    readings: auc
    verdict: inconclusive

  - says: ARIRF's AUC is above RUSBoost's on each of the other named sets.
    dataset: [ecoli, optical_digits, scene, libras_move, solar_flare_m0, letter_img, mammography, abalone_19]
    method: ARIRF_max
    beats: RUSBoost
    wins: 8
    readings: auc
    verdict: inconclusive

  # Said of both tables
  - says: CART is above 0.9 on letter_img and optical_digits.
    dataset: [letter_img, optical_digits]
    method: CART
    above: 0.9
    parts: both tables
    verdict: inconclusive

  - says: CART is the worst on scene, oil and abalone_19.
    method: [ADASYN+CART, SMOTEENN+CART, EasyEnsemble, ADASYNBoost, RUSBoost, RF, ADASYN+RF, SMOTE+RUS+RF, ARIRF_max]
    beats: CART
    parts:
      - {scene: {dataset: scene}, oil: {dataset: oil}, abalone_19: {dataset: abalone_19}}
      - both tables
    verdict: not reproduced

  - says: RUSBoost is first on oil.
    dataset: oil
    method: RUSBoost
    beats: [CART, ADASYN+CART, SMOTEENN+CART, EasyEnsemble, ADASYNBoost, RF, ADASYN+RF, SMOTE+RUS+RF, ARIRF_max]
    parts: both tables
    verdict: inconclusive

  - says: EasyEnsemble is second on oil.
    dataset: oil
    method: EasyEnsemble
    beats: [CART, ADASYN+CART, SMOTEENN+CART, ADASYNBoost, RF, ADASYN+RF, SMOTE+RUS+RF, ARIRF_max]
    parts: both tables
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
