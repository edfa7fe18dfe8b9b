# Snakemake reads this file by itself.

# The default scheduler solves an integer program, which costs more than it saves on short jobs.
scheduler: greedy
# Take up a run that was killed, with no further option.
rerun-incomplete: true
show-failed-logs: true
# The same rate as the default, 100/1s. Every finished job adds a timer that wakes the scheduler
# once per span, so a longer span saves CPU time. Snakemake also waits one span before it exits.
max-jobs-per-timespan: 300/3s
