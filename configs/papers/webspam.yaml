paper: Chen and Lu (2017), three random under-sampling ensembles for web spam detection
overview: {order: 1, name: Web spam, data: on stand-ins with 6 to 96 of the paper's 274 features}
remarks:
  - The paper has about 274 features. Our smaller sets can test its leads, but not its levels.
  - AdaBoost's 50 rounds, and a second reading of the baselines' AUC, were chosen after seeing test scores.
