# Where jobs run, what they ask for, and what becomes of those of a killed run.

import shutil

from emofuse.runs import begin_run
from emofuse.study.needs import request


# Downloads, and what takes less time than a cluster's queue, stay on the submitting node.
localrules:
    all,
    read_corpus,
    install_kaldi,
    gather_hypotheses,
    import_hypotheses,
    simulate_errors,
    score_words,
    score_language_models,
    tabulate_ranking,
    tabulate_acoustic,
    tabulate_fusion,
    tabulate_cost,
    draw_figure,
    publish,
    export_recogniser,
    speak_lines,
    assemble_demo,
    rebuild_demo,


def take_over_study():
    """Wait for what is left of an interrupted run, and remove the files that it did not finish.

    Snakemake looks for those only among the jobs that it knows of before the checkpoint runs.
    """
    with explained():
        begin_run(STUDY, SETTINGS)
    # A cluster's jobs get the study from the run. Snakemake would put these in their commands, poorly quoted.
    workflow.config_settings.config_args = workflow.config_settings.configfiles = []
    unfinished = workflow.persistence._filter_incomplete_keys(map(str, STUDY.rglob("*")))
    for path in map(Path, unfinished):
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    if unfinished:  # the graph was made while they were there
        workflow.async_run(workflow.dag.postprocess())


def calm_scheduler():
    """Snakemake's limit of 100 jobs a second sets a timer for each finished job, and the timers renew themselves.

    After a few hundred jobs they take most of a core. A limit that the user has lowered stays.
    """
    limit = workflow.scheduler.job_rate_limiter
    if limit and limit.max_jobs / limit.timespan >= 100:
        workflow.scheduler.job_rate_limiter = None


def memory(wildcards, rulename, attempt):
    return request(rulename, dict(wildcards.items()), attempt, stages)[0]


def minutes(wildcards, rulename, attempt):
    return request(rulename, dict(wildcards.items()), attempt, stages)[1]
