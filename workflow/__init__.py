"""The Snakemake workflow. Snakemake puts the Snakefile's folder on the path, also for scripts."""
