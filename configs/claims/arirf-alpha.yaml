claims:
  # Figure 2, and the conclusion that a small alpha is enough
  - says: G-mean is higher with an alpha of 0.2 than of 4.
    headline: true
    metric: gmean
    across: true
    method: Fixed (alpha=0.2)
    beats: Fixed (alpha=4)
    verdict: reproduced

  - says: The fall in G-mean from an alpha of 0.2 to 4 is largest on scene.
    metric: gmean
    method: Fixed (alpha=0.2)
    beats: Fixed (alpha=4)
    largest_on: scene
    verdict: inconclusive

  - says: G-mean hardly changes with a fixed alpha on letter_img.
    metric: gmean
    dataset: letter_img
    method: [Fixed (alpha=0.2), Fixed (alpha=4)]
    alike: 0.02
    effect: {method: Fixed (alpha=0.2), beats: Fixed (alpha=4), dataset: scene}
    verdict: reproduced

  - says: On libras_move, G-mean rises at an alpha of 3.5.
    metric: gmean
    dataset: libras_move
    method: Fixed (alpha=3.5)
    beats: Fixed (alpha=3)
    verdict: inconclusive

  # Figure 4
  - says: G-mean falls overall as the range widens from 0.5-0.8 to 0.5-2.9.
    metric: gmean
    across: true
    method: "Widening (alpha=[0.5, 0.8])"
    beats: "Widening (alpha=[0.5, 2.9])"
    verdict: reproduced

  # Figure 5
  - says: Among the narrow ranges, scene is the most sensitive set.
    metric: gmean
    method: "Narrow (alpha=[0.2, 0.5])"
    beats: "Narrow (alpha=[1.1, 1.4])"
    largest_on: scene
    verdict: inconclusive

  - says: Among the narrow ranges, the named sets but scene, solar_flare_m0 and mammography change little on average.
    metric: gmean
    dataset: [ecoli, optical_digits, libras_move, oil, letter_img, ozone_level, abalone_19]
    method: ["Narrow (alpha=[0.2, 0.5])", "Narrow (alpha=[0.5, 0.8])", "Narrow (alpha=[0.8, 1.1])",
             "Narrow (alpha=[1.1, 1.4])"]
    alike: 0.02
    effect:
      method: "Narrow (alpha=[0.2, 0.5])"
      beats: "Narrow (alpha=[1.1, 1.4])"
      dataset: [scene, solar_flare_m0, mammography]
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
