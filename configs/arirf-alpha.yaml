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
  - says: It falls most on scene.
    metric: gmean
    method: Fixed (alpha=0.2)
    beats: Fixed (alpha=4)
    largest_on: scene
  - says: G-mean falls on most sets as the range widens from 0.5-0.8 to 0.5-2.9.
    metric: gmean
    method: Widening (alpha=[0.5, 0.8])
    beats: Widening (alpha=[0.5, 2.9])
    wins: 7
  - says: Among the narrow ranges, scene is the most sensitive set.
    metric: gmean
    method: Narrow (alpha=[0.2, 0.5])
    beats: Narrow (alpha=[1.1, 1.4])
    largest_on: scene
