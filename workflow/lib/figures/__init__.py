"""The figures of the workflow, drawn from stored results in one style."""
