"""The thresholds that decide what is a flaw, which terms are chosen, and what the status is.

The score's standards are in `selection/choice.py`, and those of the joint fit's verdict in
`joint_fit/lack_of_fit.py`. Limits on work and numerical settings stand beside their code.
"""

# The measurement

# Noise under this share of the field's spread counts as none: it is a solver's rounding.
FAINTEST = 1e-3
# A cell is an outlier above the first standardised residual, and is released below the second.
# In pure noise, that residual has a standard deviation of about 1.7.
FLAG_ABOVE, RELEASE_BELOW = 7.0, 5.0
# Flagged cells are signal if their errors' signs agree at some lag by this much more than they
# disagree, and by this many standard deviations of chance. Those of outliers are independent.
COHERENT, BEYOND_CHANCE = 0.25, 3.0
# One value is a marker or a limit if it is this many times as frequent as the values beside it,
# and fills this share of the cells.
OVER_REPRESENTED, LEAST_SHARE_OF_CELLS = 6.0, 0.003
# The chance that noise alone, anywhere in the data, repeats a value as long as a stuck sensor does,
# or that random offsets form as strong a wave as a source does.
CHANCE = 1e-3
# A line is faulty if its neighbours predict it this many times worse than is usual around it.
FAULTY = 3.5
# A cell lies in a local artefact if a smooth field misses those around it by this many times the
# usual variance. Artefacts cover at most the second share of the cells.
ARTEFACT, MOST_ARTEFACTS = 4.0, 0.35
# Noise is uneven if its standard deviation differs by this factor between groups of cells.
UNEVEN = 2.2
# Differences come from noise and outliers together if their first octile is under this share of
# their fifth. In Gaussian noise it is 0.18.
MIXTURE = 0.07
# In cycles per cell. A resampled grid has no signal above the first, and is damped past the second.
NOISE_BAND = (0.25, 0.43)
# Sensors or frames differ if offsets and gains take this many times more from those waves than they
# would from noise.
MISCALIBRATED = 5.0
# Gains of a few sensors that scatter by more than this are no fault of an instrument.
LARGEST_GAINS = 0.2
# A mode holds signal if the power around it is this many times the noise's.
ROW_ABOVE_NOISE = 3.0
# Noise over this share of the field can hide a jump in the spectrum. The jump then shows by this
# many standard errors in what a coarser grid would lose.
HEAVY_NOISE, HIDDEN_JUMP = 0.25, 4.0
# Noise is coloured if it is this many times stronger under the signal than in the quietest modes.
# Beyond this share of the field's spread, it may then be signal that the grid does not resolve.
COLOURED, UNRESOLVED = 10.0, 0.3
# Up to this ratio it counts as white.
NEARLY_WHITE = 2.0
# Noise that is read from a residual is one level, but for modes that show over this many times as
# much. A freer spectrum would take up a missing term.
LOCAL_EXCESS = 4.0
# A residual is noise only up to this share of the field's spread, and up to this kurtosis. Gaussian
# noise has 3. A missing term acts where the field is active, and has more.
LOUDEST_LEARNT_NOISE, MAX_KURTOSIS = 0.33, 4.5
# The noise in the rows is known only roughly: a residual's variance from the first to the second
# multiple of it is put down to noise.
LEAST_MISFIT, NOISE_ALLOWANCE = 0.7, 2.0
# If all terms together leave less than this share of the noise, much of it was unresolved signal.
OVERSTATED = 0.25

# The choice of terms

# The gain in chi-square that the plainest term needs: three standard errors from zero.
TERM_PRICE = 9.0
# Terms up to this price are plain: linear ones, low powers, and u*u_x or u**2*u_x.
PLAIN = 13.0
# A coordinate or a run's scalar as a factor adds this to a term's price.
PER_FACTOR = 1.0
# A term of the wider search is one of many guesses, and pays this. One with a fitted number inside
# pays the second, so that it costs more than any two powers and less than three.
WIDER_TERM, INNER_NUMBER = 4.0, 14.0
# The weak form's rows share some noise, so its search asks this much of a plain term. An imaginary
# part adds the second number, and each further function of a varying coefficient twice that.
SIGNIFICANT, PER_FUNCTION = 11.0, 3.0
# In terms' worth: what it costs that a coefficient varies, and what each of its functions does.
VARYING_COST, FUNCTION_COST = 0.6, 0.02
# With its exact standard error, a plain term must stand this many from zero.
LEAST_Z = 3.5
# Terms that the search's strict standard left out must leave only one part in so many of the misfit
# beyond the noise. To be more than minor, they must also change a term by this share.
COMPLETING, DIFFERENT = 8.0, 0.3

# The verdict

# A misfit or a term up to this share of the left-hand side can come from a solver or the sampling.
SYSTEMATIC = 0.02
# In the joint fit, so can a term that changes the samples by this share of their change.
MINOR_IN_JOINT_FIT = 0.01
# A misfit beyond the noise does not average out: it counts as this many independent errors.
SYSTEMATIC_MODES = 10
# A term is small under this share of the left-hand side. An equation is settled only if the data
# would have shown any further term that is not small.
SMALL = 0.1
# No equation is accepted that leaves more than the first share, as a root mean square, or more than
# the second if that is not noise: any smooth field is partly explained.
MOST_UNEXPLAINED, MOST_MISFIT = 0.6, 0.5
# Nor one for a field whose power is less than this many times the noise's. Less is asked where the
# noise is coloured, since part of it may be signal.
LEAST_SIGNAL, LEAST_SIGNAL_IF_COLOURED = 4.0, 1.3
# Enough terms fit any smooth field, each gaining a little. So an equation with this many terms, or
# with the second number if they vary, must owe its fit to each of them...
LONG, LONG_IF_VARYING = 6, 4
# ...so that its misfit, as a root mean square, is this many times larger without any one.
ELBOW = 4.0
# Coefficients differ between the parts of the data if letting them gains this many standard
# deviations more than chance. That is strict, as neighbouring rows share some of their noise.
INCONSISTENT = 6.0
# Equations tie within this many terms' worth in the weak form, and within this chi-square in the
# joint fit: odds of about one in seven.
NEAR_TIE, RIVAL = 0.7, 4.0
# The search widens if the misfit beyond the noise is over this share of the left-hand side. If the
# second share of its variance is explained, a second order in time must be undamped and far better.
WORTH_WIDENING, NEARLY_FITS = 5e-4, 0.8
# Another method's coefficient disagrees if it is this many standard errors from the weak form's.
DISAGREEMENT = 5.0
