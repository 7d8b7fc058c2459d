claims:
  - says: A-TTB beats the target alone, given few enough labels.
    own_question: true
    headline: true
    metric: accuracy
    across: true
    method: A-TTB
    beats: Bagging, target
    readings:
      1% labelled: {where: {train_share: 0.05}}
      2%: {where: {train_share: 0.1}}
      5%: {where: {train_share: 0.25}}
      10%: {where: {train_share: 0.5}}
      20%: {where: {train_share: 1}}
    verdict: inconclusive

# The data on which those verdicts were reached, by the fingerprints in run.json.
recorded_on:
  comp-rec: aef4dd6f47be3a93
  sci-talk: e6e210d9623bec7c
  comp-sci: 03c88548d33fcef5
  rec-talk: a536c3b7fc490cc6
  comp-talk: bbbe5d71ae394d9a
  rec-sci: 70e5158204080b42
  comp-rec-2: c3f1b6ae9d271202
  sci-talk-2: e0a1287af7bf3cc6
