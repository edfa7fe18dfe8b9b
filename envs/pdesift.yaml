# For `snakemake --sdm conda`. The package's dependencies are listed once, in pyproject.toml.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      # The Snakefile sets this variable, and pip expands it.
      - -e "${PDESIFT_ROOT}"
      # What the jobs need of the extra `workflow`. They use the Snakemake that starts them.
      - pyyaml>=6.0.1
      - seaborn>=0.13.2
