"""The denoise stage: one module per cleaner, called through `stage.denoise`."""
