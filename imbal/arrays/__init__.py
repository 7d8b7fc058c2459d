"""The arrays that all layers share: features, scores, row weights and splits."""
