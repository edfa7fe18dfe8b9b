"""The data model that every stage shares: terms, runs, results and their files."""
