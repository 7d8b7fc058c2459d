tables:
  - name: Members
    caption: Figures 1 and 2 in numbers, by the number of members
    detail: true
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
