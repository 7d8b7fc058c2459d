# Wu and Tang's Figures 1 and 2. See docs/reproduction.md.
title: A-TTB with 1 to 20 members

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

include: [papers/transfer.yaml, papers/copies.yaml, tables/transfer-members.yaml, claims/transfer-members.yaml]
