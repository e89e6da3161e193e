# A rule's log, parameters and resources.

from emofuse.planning import needs
from emofuse.runtime.needs import Needs
from emofuse.runtime.versions import job_version


def log_file(name):
    return RESULTS / f"logs/{name}.log"


def timing_file(name):
    return RESULTS / f"timings/{name}.tsv"


def runs(script, modules=(), **settings):
    """The parameters of a rule that runs `script`. A setting may be a function of the plan and the wildcards.

    `modules` are those that the script takes from a registry itself.
    Snakemake does not track a parameter that takes `input`. It tracks `version`, which knows files by their content.
    """

    def chosen(name, wildcards):
        return settings[name](plan(), wildcards) if callable(settings[name]) else settings[name]

    def untracked(name):
        return lambda wildcards, input: chosen(name, wildcards)

    def version(wildcards):
        values = {name: chosen(name, wildcards) for name in settings}
        return job_version(PROJECT / f"workflow/scripts/{script}.py", values, modules)

    return {"script": script, "version": version} | {name: untracked(name) for name in settings}


def asks_for(wanted):
    """The resources of a rule, from its Needs or from a function of the plan and the wildcards that gives them."""

    def of(wildcards):
        try:
            return wanted(stored_plan(), wildcards) if callable(wanted) else wanted
        except (OSError, LookupError, ValueError, InputError):  # the plan is yet to be made, or made again
            return Needs()

    return {
        "mem_mb": lambda wildcards, attempt: of(wildcards).memory(attempt),
        "runtime": lambda wildcards, attempt: of(wildcards).runtime(attempt),
        "gpu": lambda wildcards: 1 if STUDY.gpu and of(wildcards).gpu else None,
    }
