# The gridded trials by the weak form alone:
#   snakemake trials --cores 2 --configfile workflow/trials_quick.yaml
generality:
  trials:
    cases: "^(?!sparse|form)"
    settings: {library: {form: weak}}
