# A first run, in under a minute: snakemake --cores 2 --configfile workflow/quick.yaml
# A later full run keeps its simulations, its cleaning and its results on clean data.
seeds: [0]
models: [burgers, parametric_burgers]
scenarios: [clean, u_ut]
