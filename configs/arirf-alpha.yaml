# ARIRF's G-mean as its over-sampling factor alpha grows. See docs/reproduction.md.
title: G-mean as alpha grows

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
  # Our choice, for the three sets that the paper's text does not name
  - yeast_me2
  - us_crime
  - thyroid_sick

protocol: {use: cv, folds: 10, copies: split}

methods:
  Fixed: {use: arirf, sweep: {alpha: [0.2, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4]}}
  Widening:
    use: arirf
    sweep: {alpha: [[0.5, 0.8], [0.5, 1.1], [0.5, 1.4], [0.5, 1.7], [0.5, 2], [0.5, 2.3], [0.5, 2.6], [0.5, 2.9]]}
  Narrow: {use: arirf, sweep: {alpha: [[0.2, 0.5], [0.5, 0.8], [0.8, 1.1], [1.1, 1.4]]}}

metrics: [gmean]

include: [papers/arirf.yaml, papers/copies.yaml, tables/arirf-alpha.yaml, claims/arirf-alpha.yaml]
