"""The regression stage: one module per solver, called through `stage.regress`."""
