"""Check equations by integrating them forward from the data. `check.py` is the way in."""
