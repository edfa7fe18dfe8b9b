# snakemake --profile profiles/slurm        (docs/cluster.md has the measurements behind this)
executor: slurm
# At most this many SLURM jobs at once, each with at most this many cores.
jobs: 100
cores: 2
latency-wait: 60

# Memory is in MB and run time in minutes. Add `slurm_partition` and `slurm_account` here if your
# cluster has no defaults for them.
default-resources:
  mem_mb: 500
  runtime: 2

set-resources:
  simulate: {mem_mb: 500, runtime: 2}

# Most jobs take seconds, less than SLURM takes to start them. Connected jobs of a group share one
# allocation: a `trial` is all the work on one model and seed.
groups:
  simulate: simulations
  corrupt: trial
  denoise: trial
  build_library: trial
  regress: trial
  score: outputs
  tabulate_scores: outputs
  plot_low_rank: outputs
  plot_steps: outputs
  plot_convergence: outputs
  plot_coefficients: outputs
  sweep_corruption: sweeps
# How many unconnected parts of a group may share an allocation too.
group-components:
  simulations: 4
  trial: 2
  outputs: 10
  sweeps: 6
