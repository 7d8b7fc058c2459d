# See docs/reproduction.md.
paper: Wu and Tang (2015), text classification by bagging with selective transfer
title: A-TTB with 1 to 20 members
remarks:
  - The paper's table of newsgroups is lost, so the groups are our choice. Its levels are not comparable, and its leads
    are judged across eight tasks.
  - Naive Bayes has alpha 0.1 and a uniform prior. That setting was chosen after seeing test results.
  - "As in the paper, the splits take no notice of copied rows (copies: split)."

datasets:
  - use: 20newsgroups
    groups: [talk.politics.guns, rec.motorcycles]
    source: [talk.politics.misc, rec.autos]
    noise: [comp.graphics, misc.forsale, alt.atheism]
    name: test1
    protocol: {use: transfer, labelled: 0.2, noise: 0.5, repeats: 20, copies: split}

methods:
  A-TTB: {use: a-ttb, sweep: {size: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]}}

metrics: [accuracy]

tables:
  - name: Members
    caption: Figures 1 and 2 in numbers, by the number of members
    rows: metrics
    columns: size
    methods: [A-TTB (size=1), A-TTB (size=2), A-TTB (size=4), A-TTB (size=6), A-TTB (size=8), A-TTB (size=10),
              A-TTB (size=12), A-TTB (size=14), A-TTB (size=17), A-TTB (size=19), A-TTB (size=20)]
    metrics: [accuracy, gmean, fit_seconds]
    sd: false

figures:
  - &members
    name: Figure 1
    caption: Accuracy by the number of members, in test1
    rows: datasets
    columns: size
    metrics: accuracy
    labels: {size: Members}
  - {<<: *members, name: Figure 2, caption: "Time by the number of members, in test1", metrics: fit_seconds}

claims:
  - {says: A-TTB's accuracy is above 90% with 6 to 19 members.,
     metric: accuracy,
     method: [A-TTB (size=6), A-TTB (size=7), A-TTB (size=8), A-TTB (size=9), A-TTB (size=10), A-TTB (size=11),
       A-TTB (size=12), A-TTB (size=13), A-TTB (size=14), A-TTB (size=15), A-TTB (size=16), A-TTB (size=17),
       A-TTB (size=18), A-TTB (size=19)], above: 0.90, differs: published on other newsgroups, verdict: not comparable}
  - {says: A-TTB's accuracy dips at 12 members.,
     metric: accuracy, method: [A-TTB (size=11), A-TTB (size=13)], beats: A-TTB (size=12), verdict: inconclusive}

  # Times differ from machine to machine, so this verdict is not on record
  - {says: "Time grows with the members, from 1 to 20.",
     metric: fit_seconds, method: A-TTB (size=1), beats: A-TTB (size=20)}

# The data on which those verdicts were reached, by the fingerprints in run.json.
recorded_on:
  test1: 523bb7cb437a599f
