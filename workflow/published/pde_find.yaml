# Results printed in the supplement of Rudy, Brunton, Proctor and Kutz (Science Advances 2017).

# By example and by noise in percent: Table S1's error (mean and deviation, in percent), and the
# coefficients of Tables S2 to S8. The oscillator's are halved: its term there is u x^2/2.
examples:
  kdv:
    0: {error: [1, 0.2], equations: {u_t: {u*u_x: -5.956, u_xxx: -0.988}}}
    1: {error: [7, 5], equations: {u_t: {u*u_x: -6.152, u_xxx: -1.124}}}
  burgers:
    0: {error: [0.15, 0.06], equations: {u_t: {u*u_x: -1.001, u_xx: 0.100}}}
    1: {error: [0.8, 0.6], equations: {u_t: {u*u_x: -1.010, u_xx: 0.103}}}
  harmonic_oscillator:
    0: {error: [0.25, 0.01], equations: {u_t: {u_xx: 0.499j, x**2*u: -0.4985j}}}
    1: {error: [10, 7], equations: {u_t: {u_xx: 0.417j, x**2*u: -0.5135j}}}
  nls:
    0: {error: [0.05, 0.01], equations: {u_t: {u_xx: 0.500j, abs(u)**2*u: 1.000j}}}
    1: {error: [3, 1], equations: {u_t: {u_xx: 0.479j, abs(u)**2*u: 0.982j}}}
  ks:
    0: {error: [1.3, 1.3], equations: {u_t: {u*u_x: -0.984, u_xx: -0.994, u_xxxx: -0.999}}}
    1: {error: [52, 1.4], equations: {u_t: {u*u_x: -0.459, u_xx: -0.481, u_xxxx: -0.492}}}
  reaction_diffusion:
    0:
      error: [0.02, 0.01]
      equations:
        u_t: {u_xx: 0.1, u_yy: 0.1, u: 1, u**3: -1, u*v**2: -1, u**2*v: 1, v**3: 1}
        v_t: {v_xx: 0.1, v_yy: 0.1, v: 1, u**3: -1, u*v**2: -1, u**2*v: -1, v**3: -1}
    0.5:
      error: [3.8, 2.4]
      equations:
        u_t: {u_xx: 0.095, u_yy: 0.095, u: 0.945, u**3: -0.945, u*v**2: -0.945, u**2*v: 1, v**3: 1}
        v_t: {v_xx: 0.095, v_yy: 0.095, v: 0.946, u**3: -1, u*v**2: -1, u**2*v: -0.946, v**3: -0.946}
  navier_stokes:
    0:
      error: [1, 0.2]
      equations: {w_t: {w_xx: 0.00988, w_yy: 0.00990, u*w_x: -0.990, v*w_y: -0.987}}
    1:
      error: [7, 6]
      equations: {w_t: {w_xx: 0.0107, w_yy: 0.0083, u*w_x: -0.988, v*w_y: -0.983}}

# Sections 3.1.2 and 3.8. The solitons' coefficients are not printed.
disambiguation: {slow_soliton: advection, fast_soliton: advection, both_solitons: KdV}
random_walk:
  plain_walk: {u_t: {u_xx: 0.500872}}
  biased_walk: {u_t: {u_x: -2.000641, u_xx: 0.503582}}

# Section 4.1.
incomplete_library:
  ks: {u_t: {u*u_x: -0.189, u_xx: 0.108, u*u_xxx: -0.076}}
  nls:
    u_t:
      "1": 0.368545-0.386346j
      u: -0.001855+3.796550j
      u**2: -0.233212-0.242627j
      u**3: 0.066812-0.000737j
      u_xx: -0.000381+0.100149j
      u*u_xx: 0.059966+0.059281j
      u**2*u_xx: 0.024974-0.000055j
      u**3*u_xx: 0.001612-0.001612j

# Section 4.2 and Figure S14, by noise in percent: the coefficients of the true terms, and whether
# other terms were found too.
noise:
  burgers:
    0: {u*u_x: -0.986, u_xx: 0.119}
    1: {u*u_x: -0.986, u_xx: 0.119}
    2: {u*u_x: -0.986, u_xx: 0.118}
    3: {u*u_x: -0.986, u_xx: 0.118}
    4: {u*u_x: -0.985, u_xx: 0.118}
    5: {u*u_x: -0.984, u_xx: 0.117}
    6: {u*u_x: -0.983, u_xx: 0.117}
    7: {u*u_x: -0.982, u_xx: 0.116}
    8: {u*u_x: -0.980, u_xx: 0.115}
    9: {u*u_x: -0.978, u_xx: 0.114}
    10: {u*u_x: -1.221, u_xx: 0.076, wrong: true}
    11: {u*u_x: -1.127, u_xx: 0.086, wrong: true}
    12: {u*u_x: -0.950, u_xx: 0.035, wrong: true}
  reaction_diffusion:
    1: {wrong: true}

# Table S9: the error in percent, by points in x and in t. A grid without an error failed.
grids:
  512: {256: 0.113, 128: 0.153, 64: 0.896, 32: 2.446, 16: null}
  256: {256: 0.777, 128: 0.509, 64: 0.238, 32: null, 16: null}
  128: {256: 3.417, 128: 3.140, 64: null, 32: 1.161, 16: null}
  64: {256: 13.72, 128: null, 64: null, 32: null, 16: null}
  32: {256: null, 128: null, 64: null, 32: null, 16: null}
ten_points: 0.023
