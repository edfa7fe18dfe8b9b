# `snakemake supplement`: the studies of the PDE-FIND supplement. docs/supplement.md describes them.
# Change it with an overlay, like config.yaml; supplement_quick.yaml is one.
supplement:
  # Each seed draws its own noise. An example may have its own list.
  seeds: [0, 1, 2]
  # The methods of a study that lists no `variants`.
  methods: [str, sift]

  # model:     a file in src/pdesift/models/
  # runs:      changes to the model, one entry per run (default: one run, as config.yaml has it)
  # window:    the part of the grid that methods see
  # truth:     the equation to score against, where it is not the model's
  # resimulation: changes to the model for simulating misidentified equations, whose stiff
  #            nonlinear terms need a coarser grid
  # question:  what every method is told; sift gets nothing else
  # pde_find:  for the pointwise methods, the library (`search`) and the settings by stage for
  #            `clean` and for `noisy` data. Derivatives are from polynomials on 2 * width + 1
  #            points unless another scheme is named; a width that is not set comes from the data.
  examples:
    kdv:
      model: kdv
      pde_find:
        search: {degree: 2, order: 3}
        clean: &differences
          library: {space: finite_difference, time: finite_difference}
        noisy:
          library: {space_degree: 8, space_width: 25, time_degree: 5, time_width: 10}
    burgers:
      model: burgers
      pde_find: &burgers
        search: {degree: 3, order: 3}
        clean: *differences
        noisy:
          regress: {penalty: 0.25}
    harmonic_oscillator:
      model: harmonic_oscillator
      question: {extra: ["x**2*u"]}
      pde_find:
        search: {degree: 2, order: 3}
        clean: *differences
    nls:
      model: nls
      resimulation: {points: {x: 64}, step: 3.0e-4}
      pde_find:
        search: {degree: 3, order: 3}
        clean: *differences
    ks:
      model: ks
      resimulation: {points: {x: 192}, step: 0.01}
      pde_find:
        search: {degree: 5, order: 5}
        clean: *differences
        noisy:
          library: {space_degree: 6, space_width: 22}
          regress: {penalty: 0.3}
    reaction_diffusion:
      model: reaction_diffusion
      seeds: [0]
      pde_find:
        search: {degree: 3, order: 2}
        # Of seven terms each gains less than of two or three, so each must cost less.
        clean:
          library: {points: 5000, times: 30, space_degree: 4, space_width: 2, time_degree: 4, time_width: 2}
          regress: {penalty: 0.2, floor: 1.0e-6}
        noisy:
          denoise: {cleaner: svd}
          library: {points: 5000, times: 30, space_degree: 6, space_width: 8, time_width: 10}
          regress: {penalty: 0.1}
    navier_stokes:
      model: navier_stokes
      seeds: [0]
      # The run takes in the cylinder, for Figure S8.
      runs:
        - spans: {x: [-1.2, 7.6], y: [-2, 2]}
          points: {x: 220, y: 100}
      window: {x: [1.19, 7.6], y: [-1.81, 1.79]}
      pde_find:
        search: {degree: 2, order: 2}
        clean: &wake
          library: {points: 5000, times: 60, time_degree: 8, time_width: 4}
          regress: {penalty: 0.3}
        noisy:
          <<: *wake
          denoise: {cleaner: svd}
    fine_burgers:
      model: burgers
      runs:
        - {points: {x: 1024, t: 512}, integrator: etdrk4}
      pde_find: *burgers
    slow_soliton:
      model: kdv
      runs:
        - &slow
          spans: {x: [-25, 25], t: [0, 2]}
          points: {x: 512, t: 50}
          parameters: {speeds: [1], centres: [-1]}
          step: 0.001
      truth: {u_t: {u_x: -1}}
      pde_find: &solitons
        search: {degree: 2, order: 3}
        clean:
          library: {space: finite_difference, space_degree: 4, time: finite_difference, time_degree: 4}
    fast_soliton:
      model: kdv
      runs:
        - &fast
          <<: *slow
          parameters: {speeds: [5], centres: [-5]}
      truth: {u_t: {u_x: -5}}
      pde_find: *solitons
    both_solitons:
      model: kdv
      runs: [*slow, *fast]
      pde_find: *solitons

  # A study is a list of blocks. A block runs every combination of its
  #   examples
  #   noise_percent:  Gaussian noise, in percent of each field's standard deviation (default: 0)
  #   grids:          numbers of points to keep, by axis
  #   seeds
  #   variants:       a `method`, a `name`, settings by stage, and `widths` to try in space
  # with `outliers` of that size in 10% of the cells, and with `search` over the example's own.
  studies:
    table_s1:
      - examples: [kdv, burgers, harmonic_oscillator, nls, ks]
        noise_percent: [0, 1]
      - examples: [reaction_diffusion]
        noise_percent: [0, 0.5]
      - examples: [navier_stokes]
        noise_percent: [0, 1]
    disambiguation:
      - examples: [slow_soliton, fast_soliton, both_solitons]
    incomplete_library:
      - examples: [ks]
        search: {order: 3}
        # The published search, which keeps more terms, as it did in the supplement.
        variants: &published_search
          - {method: str, regress: {search: holdout}}
          - {method: sift}
      # Powers of u times its derivatives, but not abs(u).
      - examples: [nls]
        search:
          terms: ["1", u, u**2, u**3, u_x, u*u_x, u**2*u_x, u**3*u_x, u_xx, u*u_xx, u**2*u_xx,
                  u**3*u_xx, u_xxx, u*u_xxx, u**2*u_xxx, u**3*u_xxx]
        variants: *published_search
    noise:
      - examples: [burgers]
        noise_percent: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
        # One wide window for all levels, as in the supplement: biased, but steady under noise.
        variants:
          - method: str
            library: {space: polynomial, space_degree: 4, space_width: 18, time_degree: 4, time_width: 10}
            regress: {penalty: 0.8, ridge: 1.0e-2}
          - {method: sift}
      - examples: [reaction_diffusion]
        noise_percent: [1, 10]
    grids:
      - examples: [fine_burgers]
        grids: {x: [512, 256, 128, 64, 32], t: [256, 128, 64, 32, 16]}
    ten_points:
      - examples: [fine_burgers]
        seeds: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
        variants:
          - {method: str, library: {rows: 10}}
          - {method: sift}
    solvers:
      - examples: [burgers, kdv, ks]
        noise_percent: [0, 1]
        variants:
          - {name: STRidge, method: str}
          - {name: "STRidge, columns not normalised", method: str, regress: {normalize: false}}
          - {name: "STRidge, Algorithm 2", method: str, regress: {search: holdout}}
          - {name: thresholded least squares, method: stls}
          - {name: LASSO, method: lasso}
          - {name: elastic net, method: elastic_net}
          - {name: forward-backward greedy, method: greedy}
          - {method: sift}
    derivatives:
      - examples: [burgers, kdv]
        noise_percent: [0, 1, 5]
        # The schemes differ in space, where the high derivatives are. In time all use polynomials.
        variants:
          - name: finite differences
            method: str
            library: {space: finite_difference}
          - name: Gaussian smoothing
            method: str
            library: {space: gaussian}
            widths: [0.5, 1, 2, 2.5, 3, 4]
          - name: Tikhonov
            method: str
            library: {space: tikhonov}
            widths: [0.5, 1, 2, 2.5, 3, 4]
          - name: spectral with a filter
            method: str
            library: {space: spectral}
            widths: [4, 6, 9, 13, 20, 26]
          - name: polynomial
            method: str
            library: {space: polynomial}
            widths: [5, 9, 14, 20, 25, 30]
          - {method: sift}
    outliers:
      - examples: [reaction_diffusion, navier_stokes]
        outliers: 1

  # Section 3.8: the drift of each random walk, and the lengths to try.
  walks:
    drifts: {plain_walk: 0, biased_walk: 2}
    steps: [1000, 10000, 100000, 1000000]
    seeds: [0, 1, 2, 3, 4]
