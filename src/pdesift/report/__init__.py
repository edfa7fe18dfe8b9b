"""Results for people and other programs: text, LaTeX, SymPy, netCDF and the HTML page."""
