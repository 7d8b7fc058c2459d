tables:
  - name: Table 2
    caption: The selectors, on the source and noise rows
    rows: methods
    columns: [datasets, metrics]
    metrics: [selector_precision, selector_recall, selector_f1]
    sd: false
    labels: {selector_precision: P, selector_recall: R, selector_f1: F1}

  - name: Selected for
    caption: Macro F1 of the A-TTB that each selects for, with bags of 0.8 in all three tests
    detail: true
    metrics: macro_f1
    summary: []
