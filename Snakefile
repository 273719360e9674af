# From a data file to a goodness-of-fit report. The workflow is workflow/Snakefile, and its rules are in workflow/rules/.
#
#     snakemake --cores 2                                   the coin example, into results/
#     snakemake --cores 2 --configfile my.yaml              another analysis
#     snakemake --cores 2 --configfile my.yaml --config out=elsewhere
#     snakemake --profile workflow/profiles/slurm --configfile my.yaml --config shards=32


include: "workflow/Snakefile"


# Snakemake takes no default target from an included file.
rule default:
    input:
        rules.all.input,
