tables:
  - name: Sweeps
    caption: Figure 2, and the ends of Figures 4 and 5, in numbers
    detail: true
    rows: metrics
    columns: [sweep, alpha]
    methods: [Fixed, "Widening (alpha=[0.5, 0.8])", "Widening (alpha=[0.5, 2.9])",
              "Narrow (alpha=[0.2, 0.5])", "Narrow (alpha=[1.1, 1.4])"]

figures:
  - {name: Figure 2, caption: G-mean by a fixed alpha, rows: datasets, columns: alpha, methods: Fixed}
  - {name: Figure 3, caption: Three data sets in two dimensions, draw: scatter, datasets: [letter_img, scene, libras_move]}
  - {name: Figure 4, caption: G-mean by a widening range of alpha, rows: datasets, columns: alpha, methods: Widening}
  - {name: Figure 5, caption: G-mean by a narrow range of alpha, rows: datasets, columns: alpha, methods: Narrow}
