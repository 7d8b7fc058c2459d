paper: Wang, Li, Zhu, Li and Zhou (2012), Chinese sentiment classification on imbalanced data
overview: {order: 4, name: Sentiment, data: on 11 public review corpora that stand in for the paper's}
remarks:
  - The paper's corpus is not public, and it gives no figure in its prose. These corpora stand in.
  - The paper names libSVM for CostSensitive, but no kernel. We added the RBF kernel after seeing the linear one's scores.
