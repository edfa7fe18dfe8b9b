"""From one time series to the equation of its density: a Fokker-Planck equation."""
