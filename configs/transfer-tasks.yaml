# Wu and Tang's methods on eight tasks, across which their claims are judged. See docs/reproduction.md.
title: Eight tasks

# As in the paper, a task sets one top-level field against another. Without the three groups of noise, comp, rec, sci
# and talk have four groups each. These take turns as the target, by the alphabet, and the field's next group is the
# source. So no group is the target of two tasks.
datasets:
  - name: comp-rec
    use: 20newsgroups
    groups: [comp.os.ms-windows.misc, rec.autos]
    source: [comp.sys.ibm.pc.hardware, rec.motorcycles]
    noise: &noise [comp.graphics, misc.forsale, alt.atheism]
  - name: sci-talk
    use: 20newsgroups
    groups: [sci.crypt, talk.politics.guns]
    source: [sci.electronics, talk.politics.mideast]
    noise: *noise
  - name: comp-sci
    use: 20newsgroups
    groups: [comp.sys.ibm.pc.hardware, sci.electronics]
    source: [comp.sys.mac.hardware, sci.med]
    noise: *noise
  - name: rec-talk
    use: 20newsgroups
    groups: [rec.motorcycles, talk.politics.mideast]
    source: [rec.sport.baseball, talk.politics.misc]
    noise: *noise
  - name: comp-talk
    use: 20newsgroups
    groups: [comp.sys.mac.hardware, talk.politics.misc]
    source: [comp.windows.x, talk.religion.misc]
    noise: *noise
  - name: rec-sci
    use: 20newsgroups
    groups: [rec.sport.baseball, sci.med]
    source: [rec.sport.hockey, sci.space]
    noise: *noise
  - name: comp-rec-2
    use: 20newsgroups
    groups: [comp.windows.x, rec.sport.hockey]
    source: [comp.os.ms-windows.misc, rec.autos]
    noise: *noise
  - name: sci-talk-2
    use: 20newsgroups
    groups: [sci.space, talk.religion.misc]
    source: [sci.crypt, talk.politics.guns]
    noise: *noise

# The paper has 20 repeats. Here each task counts once, so a few are enough.
protocols:
  test1: {use: transfer, labelled: 0.2, noise: 0.5, repeats: 3, copies: split}
  test2: {use: transfer, labelled: 0.2, noise: 0, repeats: 3, copies: split}
  test3: {use: transfer, labelled: 0.2, noise: 1, repeats: 3, copies: split}
  test3-1pct: {use: transfer, labelled: 0.01, noise: 1, repeats: 5, copies: split}

methods:
  NB, target: {learner: &nb {use: naive-bayes, alpha: 0.1, prior: uniform}, train_on: target}
  SVM, target: {learner: &svm {use: svm, C: 10, gamma: 0.1}, train_on: target}
  AdaBoost, target: {learner: &boosted {use: adaboost, learner: *nb, size: 10}, train_on: target}
  NB, pooled: {learner: *nb, train_on: pooled}
  SVM, pooled: {learner: *svm, train_on: pooled}
  AdaBoost, pooled: {learner: *boosted, train_on: pooled}
  NB, selected: {learner: *nb, train_on: selected}
  SVM, selected: {learner: *svm, train_on: selected}
  AdaBoost, selected: {learner: *boosted, train_on: selected}

  # A bag has 0.8 of the features, and in test3 half of them
  Bagging, target: {use: ttb, train_on: target, only: [test1, test2]}
  TTB: {use: ttb, train_on: pooled, only: [test1, test2]}
  A-TTB: {use: a-ttb, only: [test1, test2]}
  Bagging, target, 0.5: {use: ttb, share: 0.5, train_on: target, only: [test3, test3-1pct]}
  TTB, 0.5: {use: ttb, share: 0.5, train_on: pooled, only: [test3, test3-1pct]}
  A-TTB, 0.5: {use: a-ttb, share: 0.5, only: [test3, test3-1pct]}

  # A-TTB with each selector of the paper's Table 2, in test1 alone to save time
  NB: {use: a-ttb, selector: *nb, only: test1}
  SVM: {use: a-ttb, selector: *svm, only: test1}
  Tree: {use: a-ttb, selector: cart, only: test1}
  Bagged NB: {use: a-ttb, selector: {use: ttb, learner: *nb}, only: test1}
  Bagged SVM: {use: a-ttb, selector: {use: ttb, learner: *svm}, only: test1}
  Bagged tree: {use: a-ttb, selector: {use: ttb, learner: cart}, only: test1}
  Boosted NB: {use: a-ttb, selector: *boosted, only: test1}
  Boosted SVM: {use: a-ttb, selector: {use: adaboost, learner: *svm, size: 10}, only: test1}
  Boosted tree: {use: a-ttb, selector: {use: adaboost, size: 10}, only: test1}

metrics: [accuracy, macro_f1]

include: [papers/transfer.yaml, papers/copies.yaml, tables/transfer-tasks.yaml, claims/transfer-tasks.yaml]
