"""The library stage: one module per form, called through `stage.build_library`."""
