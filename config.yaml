# The experiment. To change it without editing this file, put the changed keys in another one and
# pass that with `--configfile`: mappings are merged, lists are replaced. workflow/quick.yaml is an
# example. Write 1.0e-3, not 1e-3, which YAML reads as text.

# Each seed draws its own outliers. A new seed repeats none of the others' work.
seeds: [0, 1, 2]

# Files in src/pdesift/models/.
models:
  - burgers
  - kdv
  - nls
  - ks
  - parametric_burgers
  - advection_diffusion
  - parametric_ks

# clean: no outliers. u: outliers in U. u_ut: the same ones, and a second set in Ut.
scenarios: [clean, u, u_ut]

# Rows of src/pdesift/methods.py, for models with constant and with varying coefficients.
methods:
  constant: [str, rstr, dlrsr, sift]
  varying: [sgtr, rsgtr, dlrsr, sift]

# Changes to a model's own file, by model. For example:
#   burgers:
#     integrator: etdrk4                # or odeint
#     step: 0.005                       # etdrk4's longest time step
#     points: {t: 201, x: 512}
#     spans: {t: [0, 5]}
#     coefficients: {u_t: {u_xx: 0.05}}
#   kdv:
#     parameters: {speeds: [1], centres: [-20]}   # arguments of the model's start
simulation: {}

# Arguments of `corrupt`: the default, then changes by model. Sizes are in standard deviations of
# U (`outliers`) and of Ut (`rate_outliers`). Also: `noise`, `pattern`, `patch`, `missing`.
corruption:
  default: {share: 0.1, outliers: 1, rate_outliers: 2}
  nls: {outliers: 0.02, rate_outliers: 1}
  ks: {outliers: 0.02}
  parametric_burgers: {rate_outliers: 1.5}
  advection_diffusion: {rate_outliers: 1.5}
  # The size in the caption of the paper's Figure 6; its text says 1.
  parametric_ks: {outliers: 0.0005, rate_outliers: 1.5}

# `snakemake breakdown`. The paper's methods run with their settings for outliers in U. A sweep is
# named after the argument of `corrupt` that it raises: `share`, `outliers` (their size) or `noise`.
breakdown:
  models: [burgers, kdv]
  methods: [str, rstr, dlrsr, median_weak, sift]
  seeds: [0, 1, 2]
  sweeps:
    share: {levels: [0.02, 0.1, 0.2, 0.3, 0.4, 0.5], fixed: {outliers: 10}}
    outliers: {levels: [0.01, 0.1, 1, 10, 100], fixed: {share: 0.1}}
    noise: {levels: [0.001, 0.01, 0.03, 0.1, 0.3, 1]}

# `snakemake generality`: sift alone, on further equations. A seed draws the start and the damage.
# A damage takes the arguments of `corrupt`, `every` n-th point of an axis, and a `hole`'s side.
generality:
  models:
    [inviscid_burgers, ginzburg_landau, damped_wave, warm_current, swift_hohenberg, cahn_hilliard,
     porous_medium, modified_kdv, kpz, nagumo]
  seeds: [0, 1, 2, 3, 4]
  damages:
    none: {}
    outliers of size 1: {outliers: 1}
    outliers of size 10: {outliers: 10}
    noise 0.1: {noise: 0.1}
    noise 0.5: {noise: 0.5}
    outliers of size 5 and noise 0.05: {outliers: 5, noise: 0.05}
    outliers in 30% of cells: {outliers: 10, share: 0.3}
    outliers in patches: {outliers: 10, pattern: patches}
    outliers along lines: {outliers: 10, pattern: lines, share: 0.03}
    outliers on a coarse grid: {outliers: 10, every: {t: 2, x: 4}}
    missing cells and a hole: {missing: 0.05, hole: 20}
  # `snakemake trials`, also a part of `generality`: seeded cases with known answers.
  trials:
    seeds: [0]
    # A regular expression that selects among names such as flaw/hum/burgers. Empty selects all.
    cases: ""
    # Passed to `discover`. {library: {form: weak}} skips the joint fit, which takes the longest.
    settings: {}
    # Rules of sift to switch off, one at a time, or `all`: see docs/workflow.md.
    without: []

# `snakemake sampling`: see docs/joint-fit.md and docs/fit.md. A sampling takes `noise`,
# `outliers` and `share`, and a number of random `points` or of evenly spaced `sensors` or `frames`.
sampling:
  # The figure: every number of points at every level of noise.
  sweep:
    models: [burgers, kdv]
    seeds: [0, 1, 2]
    points: [100, 300, 1000, 3000, 10000]
    noise: [0.01, 0.1, 0.5]
  cases:
    model: burgers
    seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
    samplings:
      500 points, 10% noise: {points: 500, noise: 0.1}
      2,000 points, 10% noise, 10% outliers: {points: 2000, noise: 0.1, outliers: 5, share: 0.1}
      100 points, 1% noise: {points: 100, noise: 0.01}
      5,000 points, 75% noise: {points: 5000, noise: 0.75}
      5,000 points, 200% noise: {points: 5000, noise: 2}
      10 sensors, 10% noise: {sensors: 10, noise: 0.1}
    # The works that report the right terms from such samples.
    published:
      100 points, 1% noise: Mesh-free SINDy (arXiv 2505.16058), in under a minute
      5,000 points, 75% noise: Mesh-free SINDy, in under a minute
      5,000 points, 200% noise: ANN-PYSR (arXiv 2506.17908)
      10 sensors, 10% noise: PINN-SR (Chen, Liu and Sun)
  # The 95% intervals of `fit`. A seed also draws the start, if the model's is random.
  intervals:
    models: [burgers, kpz, nagumo, porous_medium]
    seeds: [100, 101, 102, 103, 104]
    samplings:
      1,000 points, 5% noise: {points: 1000, noise: 0.05}
      6 frames, 5% noise: {frames: 6, noise: 0.05}
      2,000 points, 5% noise, 10% outliers: {points: 2000, noise: 0.05, outliers: 5, share: 0.1}
      full grid, 10% noise: {noise: 0.1}
    # By model: its equation with named parameters, and their true values.
    equations:
      burgers: {equation: u_t = nu*u_xx - a*u*u_x, truth: {nu: 0.1, a: 1}}
      kpz: {equation: u_t = nu*u_xx + g*u_x**2, truth: {nu: 0.2, g: 0.5}}
      nagumo: {equation: u_t = D*u_xx + r*u*(1 - u)*(u - a), truth: {D: 0.05, r: 1, a: 0.3}}
      porous_medium: {equation: u_t = D*d_xx(u**m), truth: {D: 0.05, m: 2}}

# `snakemake benchmarks` and `snakemake large_benchmarks`: see docs/benchmarks.md.
benchmarks:
  peers:
    methods: [sift, dlrsr]
    seeds: [0, 1, 2]
    corruptions:
      gaussian: {noise: 0.1}
      outliers: {share: 0.1, outliers: 1}
    # The models, each with the settings that suit PySINDy best, found by knowing the answer. A
    # window's half-width is the length of the axis over its number here.
    pysindy:
      burgers: {order: 3, windows: {x: 6, t: 6}, threshold: 0.08}
      kdv: {order: 3, windows: {x: 8, t: 5}, threshold: 0.5}
      ks: {order: 4, windows: {x: 20, t: 10}, threshold: 0.5}
  # From workflow/lib/benchmarks/fields.py. The API gets all, the other routes the first.
  fields: [kdv_burgers, swift_hohenberg]
  sizes:
    small: {t: 50, x: 128}
    usual: {t: 125, x: 400}
    tenfold: {t: 400, x: 1250}
  methods:
    constant: [sift, median_weak, dlrsr, str, rstr, stls, lasso, elastic_net, greedy]
    varying: [sgtr, rsgtr]
  # The numbers of scattered samples, by field of workflow/lib/benchmarks/fields.py.
  samples:
    corruption: {noise: 0.05, outliers: 5, share: 0.05}
    counts:
      kdv_burgers: [1000, 3000, 10000]
      swift_hohenberg: [1000, 3000, 10000]
      drifting_reaction: [20000]
  large:
    in_memory: {field: kdv_burgers, sizes: [{t: 1000, x: 2000}, {t: 4000, x: 5000}]}
    porous_medium: {points: {t: 128, x: 200, y: 200}}
    # Files of 4.2 GB, written under data/benchmarks/large/ and removed afterwards.
    beyond_memory: {points: {t: 500, x: 1024, y: 1024}, cap_gb: 2}
    hidden_feature:
      points: {t: 500, x: 1024, y: 1024}
      cap_gb: 2
      places: [[0.03, 0.97], [0.5, 0.5], [0.83, 0.29]]   # in shares of x and y

# Your own files, for `snakemake datasets`. Results land in data/datasets/<name>/. For example:
#   wave_tank:
#     files: [tank/run1.nc, tank/run2.nc]   # runs of one system, or the frames or fields of one run
#     methods: [sift, dlrsr]                # default: [sift]
#     read: {var: height, dims: [x, t], spacing: {x: 0.01, t: 0.002}}   # see docs/files.md
#     search: {lhs: height_tt, degree: 2, extra: [sin(height)]}         # as for `discover`
#     settings: {dlrsr: {denoise: {cleaner: none}}}                     # by method and stage
datasets: {}

# The settings of the paper's methods, which it chose by model and by scenario. sift has none.
#   <model>:
#     search: {degree: 3, order: 3}     # the candidate terms
#     default:                          # for every scenario ...
#       denoise: {}                     #   for the methods that use robust PCA
#       library: {}                     #   for the methods that use the pointwise library
#     <scenario>: {denoise: {}, library: {}}
#     methods:
#       <method>:                       # `search`, any of the three stages, and the same by scenario
#         regress: {}
#         <scenario>: {regress: {}}
# The most specific setting wins: a method's over its model's, within each a scenario's over the
# general one, and any of them over the module's default.
# A stage's settings are the keyword arguments of its module. An entry that names another `cleaner`,
# `form` or `solver` drops the less specific settings of that stage.
# docs/classic-methods.md explains them, and docs/paper.md says how these were chosen.
settings:
  burgers:
    search: {degree: 3, order: 3}
    # Without outliers: finite differences, and a high price on calling a cell an outlier.
    clean: &clean_fourth_order
      denoise: {sparsity: 10}
      library: {space: finite_difference, space_degree: 4, time: finite_difference, time_degree: 4}
    # With outliers: the default, polynomials. A window that is not set is chosen from the data.
    u: &burgers_outliers {library: {space_width: 18, time_width: 7}}
    u_ut: *burgers_outliers
    methods:
      dlrsr:
        # As in the paper, whose Figure 3 follows the fit. The other models refit every tenth time.
        regress: {refit_every: 1}
        clean: {regress: {sparsity: 10}}
      # What a baseline cannot remove stays in its residual. A term then gains less, so it must
      # cost less, and no share of Ut is asked for.
      str: &str
        regress: {min_explained: 0}
        u: {regress: {penalty: 0.25}}
        u_ut: {regress: {penalty: 0.15}}
      rstr: &rstr
        regress: {min_explained: 0}
        u_ut: {regress: {penalty: 0.15}}
  kdv:
    search: {degree: 2, order: 3}
    clean: &clean_second_order
      denoise: {sparsity: 10}
      library: {space: finite_difference, time: finite_difference}
    u: &kdv_outliers {library: {space_width: 25}}
    u_ut: *kdv_outliers
    methods: &constant_methods
      dlrsr: &dlrsr
        clean: {regress: {sparsity: 10}}
      str: *str
      rstr: *rstr
  nls:
    search: {degree: 3, order: 3}
    clean: *clean_second_order
    # A tighter tolerance takes several times as long, and is no more accurate.
    u: &nls_outliers {denoise: {tolerance: 1.0e-4}}
    u_ut: *nls_outliers
    methods: *constant_methods
  ks:
    search: {degree: 5, order: 5}
    clean: *clean_fourth_order
    u: &ks_outliers {library: {space_width: 25}}
    u_ut: *ks_outliers
    methods:
      <<: *constant_methods
      # Without robust PCA, only a lower degree smooths enough.
      str:
        regress: {min_explained: 0, ridge: 1.0e-2}
        u: &ks_raw
          library: {space_degree: 6, space_width: 20}
          regress: {penalty: 0.15}
        u_ut: *ks_raw
  parametric_burgers: &parametric
    search: {degree: 3, order: 4}
    clean: *clean_fourth_order
    methods:
      dlrsr: *dlrsr
      sgtr: &grouped
        regress: {min_explained: 0, ridge: 1.0e-2}
        u: {regress: {penalty: 0.25, floor: 1.0e-3}}
        u_ut: {regress: {penalty: 0.03}}
      rsgtr: *grouped
  advection_diffusion: *parametric
  parametric_ks: *parametric
