# How https://snakemake.github.io/snakemake-workflow-catalog presents this workflow.
usage:
  mandatory-flags:
    desc: >-
      Install the fitreport package into Snakemake's own environment first (`pip install .` in a clone).
      Every rule runs in that environment, so none has a conda environment or a container.
    flags: --cores all
  software-stack-deployment:
    conda: false
    singularity: false
    singularity+conda: false
  # The workflow writes its own report, and marks no output for `snakemake --report`.
  report: false
