remarks:
  - As in all five papers, splits take no notice of copied rows, which can flatter scores.
