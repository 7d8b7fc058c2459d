# See docs/reproduction.md.
paper: Zheng, Liu, He and Fu, a random forest with hybrid sampling for imbalanced data (ARIRF)
title: G-mean as alpha grows
remarks:
  - "As in the paper, the splits take no notice of copied rows (copies: split)."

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
  Fixed: {use: arirf, sweep: {alpha: [0.2, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4]}}
  Widening:
    use: arirf
    sweep: {alpha: [[0.5, 0.8], [0.5, 1.1], [0.5, 1.4], [0.5, 1.7], [0.5, 2], [0.5, 2.3], [0.5, 2.6], [0.5, 2.9]]}
  Narrow: {use: arirf, sweep: {alpha: [[0.2, 0.5], [0.5, 0.8], [0.8, 1.1], [1.1, 1.4]]}}

metrics: [gmean]

tables:
  - name: Sweeps
    caption: Figure 2, and the ends of Figures 4 and 5, in numbers
    rows: metrics
    columns: [sweep, alpha]
    methods: [Fixed, "Widening (alpha=[0.5, 0.8])", "Widening (alpha=[0.5, 2.9])",
              "Narrow (alpha=[0.2, 0.5])", "Narrow (alpha=[1.1, 1.4])"]

figures:
  - {name: Figure 2, caption: G-mean by a fixed alpha, rows: datasets, columns: alpha, methods: Fixed}
  - {name: Figure 3, caption: Three data sets in two dimensions, draw: scatter, datasets: [letter_img, scene, libras_move]}
  - {name: Figure 4, caption: G-mean by a widening range of alpha, rows: datasets, columns: alpha, methods: Widening}
  - {name: Figure 5, caption: G-mean by a narrow range of alpha, rows: datasets, columns: alpha, methods: Narrow}

claims:
  # Figure 2
  - {says: G-mean falls overall as a fixed alpha grows from 0.2 to 4.,
     metric: gmean, across: true, method: Fixed (alpha=0.2), beats: Fixed (alpha=4), verdict: reproduced}
  - {says: That fall is largest on scene.,
     metric: gmean, method: Fixed (alpha=0.2), beats: Fixed (alpha=4), largest_on: scene, verdict: inconclusive}
  - {says: G-mean hardly changes with a fixed alpha on letter_img.,
     metric: gmean, dataset: letter_img, method: [Fixed (alpha=0.2), Fixed (alpha=4)], alike: 0.02,
     effect: {method: Fixed (alpha=0.2), beats: Fixed (alpha=4), dataset: scene}, verdict: reproduced}
  - {says: "On libras_move, G-mean rises at an alpha of 3.5.",
     metric: gmean, dataset: libras_move, method: Fixed (alpha=3.5), beats: Fixed (alpha=3), verdict: inconclusive}

  # Figure 4
  - {says: G-mean falls overall as the range widens from 0.5-0.8 to 0.5-2.9.,
     metric: gmean, across: true, method: "Widening (alpha=[0.5, 0.8])", beats: "Widening (alpha=[0.5, 2.9])",
     verdict: reproduced}

  # Figure 5
  - {says: "Among the narrow ranges, scene is the most sensitive set.",
     metric: gmean, method: &lowest "Narrow (alpha=[0.2, 0.5])", beats: &highest "Narrow (alpha=[1.1, 1.4])",
     largest_on: scene, verdict: inconclusive}
  - {says: "Among the narrow ranges, the named sets but scene, solar_flare_m0 and mammography change little on average.",
     metric: gmean, dataset: [ecoli, optical_digits, libras_move, oil, letter_img, ozone_level, abalone_19],
     method: [*lowest, "Narrow (alpha=[0.5, 0.8])", "Narrow (alpha=[0.8, 1.1])", *highest], alike: 0.02,
     effect: {method: *lowest, beats: *highest, dataset: [scene, solar_flare_m0, mammography]}, verdict: inconclusive}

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
