"""Few or scattered samples: how well `discover` and `fit` do on them."""
