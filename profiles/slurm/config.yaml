# snakemake --profile profiles/slurm        (docs/cluster.md has the measurements behind this)
executor: slurm
# At most this many SLURM jobs at once, each with at most this many cores.
jobs: 100
cores: 2
latency-wait: 60

# Memory is in MB and run time in minutes. Add `slurm_partition` and `slurm_account` here if your
# cluster has no defaults for them.
default-resources:
  mem_mb: 1000
  runtime: 2

set-resources:
  # The cylinder wake and reaction-diffusion come through this rule too.
  simulate: {mem_mb: 1500, runtime: 6}
  corrupt: {mem_mb: 700, runtime: 1}
  denoise: {mem_mb: 900, runtime: 2}
  identify_clean: {mem_mb: 1300, runtime: 2}
  identify: {mem_mb: 1300, runtime: 3}
  score: {mem_mb: 700, runtime: 1}
  tabulate_scores: {mem_mb: 700, runtime: 1}
  plot_low_rank: {mem_mb: 800, runtime: 1}
  plot_steps: {mem_mb: 800, runtime: 1}
  plot_convergence: {mem_mb: 800, runtime: 1}
  plot_coefficients: {mem_mb: 800, runtime: 1}
  sweep_corruption: {mem_mb: 900, runtime: 5}
  try_damages: {mem_mb: 1500, runtime: 15}
  judge_cases: {mem_mb: 4000, runtime: 60}
  discover_samples: {mem_mb: 4000, runtime: 15}
  discover_cases: {mem_mb: 4000, runtime: 15}
  fit_samples: {mem_mb: 1000, runtime: 5}
  simulate_example: {mem_mb: 1500, runtime: 6}
  run_trials: {mem_mb: 4000, runtime: 20}
  # These depend on your data: the log of a first run says what it took.
  read_dataset: {mem_mb: 4000, runtime: 30}
  denoise_dataset: {mem_mb: 4000, runtime: 60}
  build_dataset_library: {mem_mb: 4000, runtime: 30}
  regress_dataset: {mem_mb: 4000, runtime: 30}
  report_dataset: {mem_mb: 4000, runtime: 30}

# Most jobs take seconds, less than SLURM takes to start them. Connected jobs of a group share one
# allocation: a `trial` is all the work on one model and seed.
groups:
  simulate: simulations
  corrupt: trial
  denoise: trial
  identify_clean: trial
  identify: trial
  score: outputs
  tabulate_scores: outputs
  plot_low_rank: outputs
  plot_steps: outputs
  plot_convergence: outputs
  plot_coefficients: outputs
  sweep_corruption: sweeps
  collect_trials: supplement_outputs
  tabulate_study: supplement_outputs
  tabulate_example: supplement_outputs
  plot_solution: supplement_outputs
  plot_wake: supplement_outputs
  plot_walks: supplement_outputs
  plot_misidentified: supplement_outputs
  plot_noise: supplement_outputs
  plot_variants: supplement_outputs
  plot_walk_errors: supplement_outputs
# How many unconnected parts of a group may share an allocation too.
group-components:
  simulations: 4
  trial: 3
  outputs: 10
  sweeps: 6
  supplement_outputs: 30
