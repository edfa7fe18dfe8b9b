# For `snakemake --sdm conda`. The dependencies are listed once, in pyproject.toml.
# Snakemake builds this in .snakemake/conda/, two folders below the project.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - pip
  - pip:
      - -e ../..
