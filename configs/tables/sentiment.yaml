tables:
  - name: Table 1
    caption: The classes of each domain
    rows: facts
    facts: [rows, ratio]
    labels: &corpora
      reviews-hotel: hotel
      reviews-takeaway: takeaway
      reviews-tablet: tablet
      reviews-shampoo: shampoo
      reviews-clothes: clothes
      reviews-books: books
      reviews-phone: phone
      reviews-fruit: fruit
      reviews-milk: milk
      reviews-computer: computer
      reviews-water-heater: heater

  - name: Table 2
    caption: G-mean of one under-sample
    methods: [UnderS, UnderS SVMlight, UnderS NB]
    sd: false
    summary: mean
    labels: {<<: *corpora, UnderS: MaxEnt, UnderS SVMlight: SVM, UnderS NB: NB}

  - name: Table 3
    caption: G-mean of an ensemble of under-samples
    methods: [Ensemble MaxEnt, Ensemble SVMlight, Ensemble NB]
    sd: false
    summary: mean
    labels: {<<: *corpora, Ensemble MaxEnt: MaxEnt, Ensemble SVMlight: SVM, Ensemble NB: NB}

  - name: Table 4
    caption: G-mean of the methods for imbalance
    methods: [FullT, OverS, UnderS, ClusterU, Neighbor, OneClass, CostSensitive, CostSensitive RBF,
              CostSensitive RBF scaled, Mixed SVMlight]
    sd: false
    summary: mean
    labels: {<<: *corpora, CostSensitive: CostSensitive linear, Mixed SVMlight: OurApproach}

  - name: Variants
    caption: G-mean with other settings than the paper's
    detail: true
    methods: [UnderS SVM, Ensemble SVM, OneClass linear, CostSensitive SVMlight, CostSensitive C=0.05, Mixed ensemble,
              "Mixed, all learners"]
    sd: false
    summary: mean
    labels:
      <<: *corpora
      UnderS SVM: One SVM, C = 1
      Ensemble SVM: Ensemble of SVMs, C = 1
      OneClass linear: OneClass, linear
      CostSensitive SVMlight: CostSensitive, SVMlight's C
      CostSensitive C=0.05: CostSensitive, C = 0.05
      Mixed ensemble: OurApproach, C = 1
      Mixed, all learners: All learners per bag, C = 1
    notes: The paper's SVM has SVMlight's default C, and CostSensitive has libSVM's, which is 1. The C of 0.05 was chosen
      after seeing test scores.
