"""The figures of the report, which can also be saved on their own."""
