# Every study of the supplement at a small size, to show that it runs. Its errors mean little.
#   snakemake supplement --cores 2 --configfile workflow/supplement_quick.yaml
simulation:
  kdv: {points: {t: 51, x: 256}, spans: {t: [0, 5]}}
  harmonic_oscillator: {points: {t: 51, x: 128}, spans: {t: [0, 1.25]}}
  nls: {points: {t: 101, x: 256}, spans: {t: [0, 0.8]}, step: 0.001}
  ks: {points: {t: 101, x: 256}, spans: {t: [0, 40]}, step: 0.1}
  reaction_diffusion: {points: {t: 41, x: 96, y: 96}, spans: {t: [0, 2]}}
supplement:
  seeds: [0]
  examples:
    navier_stokes:
      runs:
        - spans: {t: [0, 6], x: [-1.2, 5.2], y: [-2, 2]}
          points: {t: 31, x: 64, y: 40}
          parameters: {resolution: 8, spin_up: 10.0, settling: 1.0}
    fine_burgers:
      runs:
        - {points: {x: 256, t: 128}, integrator: etdrk4}
  studies:
    table_s1:
      - examples: [kdv, burgers, harmonic_oscillator, nls, ks]
        noise_percent: [0, 1]
      - examples: [reaction_diffusion, navier_stokes]
    incomplete_library:
      - examples: [ks]
        search: {order: 3}
    noise:
      - examples: [burgers]
        noise_percent: [1, 12]
    grids:
      - examples: [fine_burgers]
        grids: {x: [128, 64], t: [64, 32]}
    ten_points:
      - examples: [fine_burgers]
        variants: [{method: str, library: {rows: 10}}, {method: sift}]
    solvers:
      - examples: [burgers]
        variants: [{method: str}, {method: stls}, {method: greedy}, {method: sift}]
    derivatives:
      - examples: [burgers]
        noise_percent: [1]
        variants:
          - {name: Gaussian smoothing, method: str, library: {space: gaussian}, widths: [1, 2]}
          - {method: sift}
    outliers:
      - examples: [navier_stokes]
        outliers: 1
  walks:
    steps: [3000, 10000]
    seeds: [0]
