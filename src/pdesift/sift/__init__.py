"""The default method: repair the data, estimate the terms, select among them, and judge."""
