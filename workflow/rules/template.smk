# What every job shares. Each further rule is `use rule job`, with its own files, script and settings.

from emofuse.runtime.environment import conda_environment

ENVIRONMENT = str(conda_environment())


rule job:
    """A template, which makes nothing itself. Each job has one thread, so its numbers never depend on the machine."""
    log:
        log_file("job"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **asks_for(lambda plan, _: needs.tables(plan)),
    script:
        "../scripts/{params.script}.py"
