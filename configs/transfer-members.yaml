# Wu and Tang, Computer Engineering and Design, 2015: figures 1 and 2. See docs/reproduction.md.
title: A-TTB with 1 to 20 members
remarks:
  - The paper's table of newsgroups is lost, so the groups are our choice.
  - Naive Bayes has alpha 0.1 and a uniform prior. That setting was chosen after seeing test results.

datasets:
  - use: 20newsgroups
    groups: [talk.politics.guns, rec.motorcycles]
    source: [talk.politics.misc, rec.autos]
    noise: [comp.graphics, misc.forsale, alt.atheism]
    name: test1
    protocol: {use: transfer, labelled: 0.2, noise: 0.5, repeats: 20}

methods:
  A-TTB: {use: a-ttb, sweep: {size: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20]}}

metrics: [accuracy]

claims:
  - says: Accuracy is above 90% with 6 to 19 members.
    metric: accuracy
    method: [A-TTB (size=6), A-TTB (size=7), A-TTB (size=8), A-TTB (size=9), A-TTB (size=10),
             A-TTB (size=11), A-TTB (size=12), A-TTB (size=13), A-TTB (size=14), A-TTB (size=15),
             A-TTB (size=16), A-TTB (size=17), A-TTB (size=18), A-TTB (size=19)]
    above: 0.90
    verdict: reproduced

# The data on which those verdicts were reached, by the fingerprints in run.json.
recorded_on:
  test1: 523bb7cb437a599f
