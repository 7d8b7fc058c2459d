remarks:
  - The sweep of the labelled share is ours, and was added after seeing the results at 1% and 20%.

tables:
  - name: Labels
    caption: Accuracy by the share of the target that is labelled
    detail: true
    rows: methods
    columns: train_share
    labels: &shares {train_share: Labelled share, 0.05: 1%, 0.1: 2%, 0.25: 5%, 0.5: 10%, 1: 20%}

  - name: Labels by task
    caption: The same on each task
    detail: true
    rows: [datasets, methods]
    columns: train_share
    sd: false
    summary: []
    labels: *shares

figures:
  - name: Labelled share
    caption: Accuracy by the share of the target that is labelled, over the eight tasks
    rows: methods
    columns: train_share
    labels: *shares
