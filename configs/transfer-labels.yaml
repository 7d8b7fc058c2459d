# Where does transfer stop helping? The eight tasks without noise, by the share that is labelled. See docs/reproduction.md.
title: From 1% to 20% labelled

# As in the paper, a task sets one top-level field against another. Without the three groups of noise, comp, rec, sci
# and talk have four groups each. These take turns as the target, by the alphabet, and the field's next group is the
# source. So no group is the target of two tasks.
datasets:
  - name: comp-rec
    use: 20newsgroups
    groups: [comp.os.ms-windows.misc, rec.autos]
    source: [comp.sys.ibm.pc.hardware, rec.motorcycles]
  - name: sci-talk
    use: 20newsgroups
    groups: [sci.crypt, talk.politics.guns]
    source: [sci.electronics, talk.politics.mideast]
  - name: comp-sci
    use: 20newsgroups
    groups: [comp.sys.ibm.pc.hardware, sci.electronics]
    source: [comp.sys.mac.hardware, sci.med]
  - name: rec-talk
    use: 20newsgroups
    groups: [rec.motorcycles, talk.politics.mideast]
    source: [rec.sport.baseball, talk.politics.misc]
  - name: comp-talk
    use: 20newsgroups
    groups: [comp.sys.mac.hardware, talk.politics.misc]
    source: [comp.windows.x, talk.religion.misc]
  - name: rec-sci
    use: 20newsgroups
    groups: [rec.sport.baseball, sci.med]
    source: [rec.sport.hockey, sci.space]
  - name: comp-rec-2
    use: 20newsgroups
    groups: [comp.windows.x, rec.sport.hockey]
    source: [comp.os.ms-windows.misc, rec.autos]
  - name: sci-talk-2
    use: 20newsgroups
    groups: [sci.space, talk.religion.misc]
    source: [sci.crypt, talk.politics.guns]

protocol: {use: transfer, labelled: 0.2, repeats: 3, copies: split}

# Of the labelled 20%, so 1%, 2%, 5%, 10% and 20% of the target. The test rows stay the same.
conditions: {train_share: [0.05, 0.1, 0.25, 0.5, 1]}

methods:
  Bagging, target: {use: ttb, train_on: target}
  TTB: {use: ttb, train_on: pooled}
  A-TTB: a-ttb

metrics: [accuracy]

include: [papers/transfer.yaml, papers/copies.yaml, tables/transfer-labels.yaml, claims/transfer-labels.yaml]
