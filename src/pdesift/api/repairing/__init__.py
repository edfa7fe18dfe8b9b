"""`repair`: the stored variables at once or in chunks, and then the user's own layout."""
