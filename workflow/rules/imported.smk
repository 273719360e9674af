# The two rules that join this workflow to one that imports it.


rule plan:
    """Hash the importer's files, once its own rules have made them, and bring <out>/work/plan/ up to date."""
    input:
        REVIEW.files,
        "<out>/work/plan/asked.txt",
    output:
        "<out>/work/plan/ready.txt",
    localrule: True
    run:
        REVIEW.plan()


rule results:
    """Name the files that `publish` has put in place, so that the importer's rules can take them as inputs."""
    input:
        "<out>/work/publish/receipt.json",
    output:
        [update(f"<out>/{name}") for name in REVIEW.results],
    localrule: True
    shell:
        "true"
