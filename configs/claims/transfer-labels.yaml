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
