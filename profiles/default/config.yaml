# Snakemake reads this file by itself.

# The default scheduler solves an integer program, which costs more than it saves on short jobs.
scheduler: greedy
# Take up a run that was killed, with no further option.
rerun-incomplete: true
show-failed-logs: true
