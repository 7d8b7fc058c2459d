paper: Zheng, Liu, He and Fu, a random forest with hybrid sampling for imbalanced data (ARIRF)
overview: {order: 2, name: ARIRF, data: on 10 of the paper's 13 data sets and 3 of our choice}
