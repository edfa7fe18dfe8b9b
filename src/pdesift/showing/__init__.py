"""Results for people: text, LaTeX, reports, tables and figures."""
