"""What the report measures beyond the check, to show whether an equation deserves belief."""
