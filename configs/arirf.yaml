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
     metric: gmean, dataset: letter_img, method: ARIRF_max, value: 0.98, within: 0.01, verdict: inconclusive}
  - {says: ARIRF_max is first by G-mean on 9 of 13 sets.,
     metric: gmean, method: ARIRF_max, beats: &rivals [CART, ADASYN+CART, SMOTEENN+CART, EasyEnsemble, ADASYNBoost,
     RUSBoost, RF, ADASYN+RF, SMOTE+RUS+RF], wins: 9, verdict: inconclusive}
  - {says: ARIRF_max is first or second by G-mean on 12 sets.,
     metric: gmean, method: ARIRF_max, beats: *rivals, wins: 12, place: 2, verdict: inconclusive}
  - {says: The 9 first places also hold with alpha chosen on the training folds.,
     own_question: true, metric: gmean, method: ARIRF tuned, beats: *rivals, wins: 9, verdict: inconclusive}

  # Table 4. The paper's AUC may be from scores, or from predicted classes, which is balanced accuracy. The margin of a
  # level is under half of the paper's own lead over NIBoost, which is 0.023
  - &ecoli {says: ARIRF has AUC 0.912 on ecoli.,
     dataset: ecoli, method: ARIRF_max, value: 0.912, within: 0.01, metric: auc, reading: AUC from scores,
     verdict: better than published}
  - {<<: *ecoli, metric: balanced_accuracy, reading: AUC from classes, verdict: inconclusive}
  - &niboost {says: ARIRF's AUC on ecoli is above NIBoost's quoted 0.8888.,
     dataset: ecoli, method: ARIRF_max, above: 0.8888, metric: auc, reading: AUC from scores, verdict: reproduced}
  - {<<: *niboost, metric: balanced_accuracy, reading: AUC from classes, verdict: inconclusive}
  - &libras {says: ARIRF has AUC 0.929 on libras_move.,
     dataset: libras_move, method: ARIRF_max, value: 0.929, within: 0.01, metric: auc, reading: AUC from scores,
     verdict: better than published}
  - {<<: *libras, metric: balanced_accuracy, reading: AUC from classes, verdict: inconclusive}
  - &libras-rusboost {says: RUSBoost has AUC 0.87 on libras_move.,
     dataset: libras_move, method: RUSBoost, value: 0.87, within: 0.01, metric: auc, reading: AUC from scores,
     verdict: better than published}
  - {<<: *libras-rusboost, metric: balanced_accuracy, reading: AUC from classes, verdict: reproduced}
  - &first {says: ARIRF_max is first by AUC on 10 of 13 sets.,
     method: ARIRF_max, beats: *rivals, wins: 10, metric: auc, reading: AUC from scores, verdict: inconclusive}
  - {<<: *first, metric: balanced_accuracy, reading: AUC from classes, verdict: inconclusive}
  - &second {says: ARIRF_max is first or second by AUC on 12 sets.,
     method: ARIRF_max, beats: *rivals, wins: 12, place: 2, metric: auc, reading: AUC from scores,
     verdict: inconclusive}
  - {<<: *second, metric: balanced_accuracy, reading: AUC from classes, verdict: inconclusive}
  - &abalone {says: ARIRF's AUC is 6.42% above RUSBoost's on abalone_19.,
     dataset: abalone_19, method: ARIRF_max, beats: RUSBoost, by: 0.0642, relative: true, within: 0.01, metric: auc,
     reading: AUC from scores, verdict: inconclusive}
  - {<<: *abalone, metric: balanced_accuracy, reading: AUC from classes, verdict: inconclusive}
  - &below {says: ARIRF's AUC is below RUSBoost's on oil and ozone_level.,
     dataset: [oil, ozone_level], method: RUSBoost, beats: ARIRF_max, wins: 2, metric: auc, reading: AUC from scores,
     verdict: inconclusive}
  - {<<: *below, metric: balanced_accuracy, reading: AUC from classes, verdict: inconclusive}
  - &above {says: ARIRF's AUC is above RUSBoost's on each of the other named sets.,
     dataset: [ecoli, optical_digits, scene, libras_move, solar_flare_m0, letter_img, mammography, abalone_19],
     method: ARIRF_max, beats: RUSBoost, wins: 8, metric: auc, reading: AUC from scores, verdict: inconclusive}
  - {<<: *above, metric: balanced_accuracy, reading: AUC from classes, verdict: inconclusive}

  # Said of both tables. G-mean must hold under either reading of AUC
  - &well {says: CART is above 0.9 on letter_img and optical_digits (G-mean).,
     finding: CART is above 0.9 on letter_img and optical_digits., dataset: [letter_img, optical_digits], method: CART,
     above: 0.9, metric: gmean, verdict: inconclusive}
  - {<<: *well, says: CART is above 0.9 on letter_img and optical_digits (AUC)., metric: auc, reading: AUC from scores,
     verdict: inconclusive}
  - {<<: *well, says: CART is above 0.9 on letter_img and optical_digits (AUC)., metric: balanced_accuracy,
     reading: AUC from classes, verdict: inconclusive}
  - &worst-scene {says: CART is the worst on scene (G-mean).,
     finding: CART is the worst on scene., dataset: scene, method: &others [ADASYN+CART, SMOTEENN+CART, EasyEnsemble,
     ADASYNBoost, RUSBoost, RF, ADASYN+RF, SMOTE+RUS+RF, ARIRF_max], beats: CART, metric: gmean,
     verdict: not reproduced}
  - {<<: *worst-scene, says: CART is the worst on scene (AUC)., metric: auc, reading: AUC from scores,
     verdict: inconclusive}
  - {<<: *worst-scene, says: CART is the worst on scene (AUC)., metric: balanced_accuracy, reading: AUC from classes,
     verdict: inconclusive}
  - &worst-oil {says: CART is the worst on oil (G-mean).,
     finding: CART is the worst on oil., dataset: oil, method: *others, beats: CART, metric: gmean,
     verdict: inconclusive}
  - {<<: *worst-oil, says: CART is the worst on oil (AUC)., metric: auc, reading: AUC from scores,
     verdict: inconclusive}
  - {<<: *worst-oil, says: CART is the worst on oil (AUC)., metric: balanced_accuracy, reading: AUC from classes,
     verdict: inconclusive}
  - &worst-abalone {says: CART is the worst on abalone_19 (G-mean).,
     finding: CART is the worst on abalone_19., dataset: abalone_19, method: *others, beats: CART, metric: gmean,
     verdict: inconclusive}
  - {<<: *worst-abalone, says: CART is the worst on abalone_19 (AUC)., metric: auc, reading: AUC from scores,
     verdict: inconclusive}
  - {<<: *worst-abalone, says: CART is the worst on abalone_19 (AUC)., metric: balanced_accuracy,
     reading: AUC from classes, verdict: inconclusive}
  - &oil-first {says: RUSBoost is first on oil (G-mean).,
     finding: RUSBoost is first on oil., dataset: oil, method: RUSBoost, beats: [CART, ADASYN+CART, SMOTEENN+CART,
     EasyEnsemble, ADASYNBoost, RF, ADASYN+RF, SMOTE+RUS+RF, ARIRF_max], metric: gmean, verdict: inconclusive}
  - {<<: *oil-first, says: RUSBoost is first on oil (AUC)., metric: auc, reading: AUC from scores,
     verdict: inconclusive}
  - {<<: *oil-first, says: RUSBoost is first on oil (AUC)., metric: balanced_accuracy, reading: AUC from classes,
     verdict: inconclusive}
  - &oil-second {says: EasyEnsemble is second on oil (G-mean).,
     finding: EasyEnsemble is second on oil., dataset: oil, method: EasyEnsemble, beats: [CART, ADASYN+CART,
     SMOTEENN+CART, ADASYNBoost, RF, ADASYN+RF, SMOTE+RUS+RF, ARIRF_max], metric: gmean, verdict: inconclusive}
  - {<<: *oil-second, says: EasyEnsemble is second on oil (AUC)., metric: auc, reading: AUC from scores,
     verdict: inconclusive}
  - {<<: *oil-second, says: EasyEnsemble is second on oil (AUC)., metric: balanced_accuracy, reading: AUC from classes,
     verdict: inconclusive}

  # The paper's conclusion, that ARIRF beats its rivals, across the 13 sets and with alpha chosen on the training folds.
  # The two ensembles that under-sample for each member, as ARIRF does, are judged apart
  - {says: Tuned ARIRF beats its seven rivals that do not under-sample for each member by G-mean.,
     metric: gmean, across: true, method: ARIRF tuned, beats: &seven-rivals [CART, ADASYN+CART, SMOTEENN+CART,
     ADASYNBoost, RF, ADASYN+RF, SMOTE+RUS+RF], verdict: reproduced}
  - &seven {says: Tuned ARIRF beats its seven rivals that do not under-sample for each member by AUC.,
     across: true, method: ARIRF tuned, beats: *seven-rivals, metric: auc, reading: AUC from scores,
     verdict: inconclusive}
  - {<<: *seven, metric: balanced_accuracy, reading: AUC from classes, verdict: reproduced}
  - {says: Tuned ARIRF beats RUSBoost by G-mean.,
     metric: gmean, across: true, method: ARIRF tuned, beats: RUSBoost, verdict: reproduced}
  - &rusboost {says: Tuned ARIRF beats RUSBoost by AUC.,
     across: true, method: ARIRF tuned, beats: RUSBoost, metric: auc, reading: AUC from scores, verdict: reproduced}
  - {<<: *rusboost, metric: balanced_accuracy, reading: AUC from classes, verdict: inconclusive}
  - {says: Tuned ARIRF beats EasyEnsemble by G-mean.,
     metric: gmean, across: true, method: ARIRF tuned, beats: EasyEnsemble, verdict: inconclusive}
  - &easy {says: Tuned ARIRF beats EasyEnsemble by AUC.,
     across: true, method: ARIRF tuned, beats: EasyEnsemble, metric: auc, reading: AUC from scores, verdict: reproduced}
  - {<<: *easy, metric: balanced_accuracy, reading: AUC from classes, verdict: inconclusive}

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
