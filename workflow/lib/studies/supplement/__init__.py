"""The studies of the PDE-FIND supplement (Rudy, Brunton, Proctor and Kutz 2017)."""
