"""From a user's file or array to tidy runs."""
