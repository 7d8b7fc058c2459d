# Zheng, Liu, He and Fu: figures 2, 4 and 5. See docs/reproduction.md.
title: ARIRF's G-mean as alpha grows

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
  Fixed: {use: arirf, sweep: {alpha: [0.2, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4]}}
  Widening:
    use: arirf
    sweep: {alpha: [[0.5, 0.8], [0.5, 1.1], [0.5, 1.4], [0.5, 1.7], [0.5, 2], [0.5, 2.3], [0.5, 2.6], [0.5, 2.9]]}
  Narrow: {use: arirf, sweep: {alpha: [[0.2, 0.5], [0.5, 0.8], [0.8, 1.1], [1.1, 1.4]]}}

metrics: [gmean]

claims:
  - says: G-mean falls on most sets as a fixed alpha grows from 0.2 to 4.
    metric: gmean
    method: Fixed (alpha=0.2)
    beats: Fixed (alpha=4)
    wins: 7
    verdict: reproduced
  - says: It falls most on scene.
    metric: gmean
    method: Fixed (alpha=0.2)
    beats: Fixed (alpha=4)
    largest_on: scene
    verdict: reproduced
  - says: G-mean falls on most sets as the range widens from 0.5-0.8 to 0.5-2.9.
    metric: gmean
    method: Widening (alpha=[0.5, 0.8])
    beats: Widening (alpha=[0.5, 2.9])
    wins: 7
    verdict: reproduced
  - says: Among the narrow ranges, scene is the most sensitive set.
    metric: gmean
    method: Narrow (alpha=[0.2, 0.5])
    beats: Narrow (alpha=[1.1, 1.4])
    largest_on: scene
    verdict: reproduced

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
