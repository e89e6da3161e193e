# Where jobs run, what they ask for, and what becomes of those of a killed run.

from emofuse.runs import begin_run
from emofuse.runtime.owner import record_owner
from emofuse.runtime.snakemake_internals import calm_scheduler, hide_settings_from_jobs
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
    """Wait for what is left of an interrupted run."""
    with explained():
        begin_run(STUDY, SETTINGS)
        record_owner(STUDY, STUDY_FILES, SETTINGS)
    hide_settings_from_jobs(workflow)
    calm_scheduler(workflow)


def memory(wildcards, rulename, attempt):
    return request(rulename, dict(wildcards.items()), attempt, stored_stages)[0]


def minutes(wildcards, rulename, attempt):
    return request(rulename, dict(wildcards.items()), attempt, stored_stages)[1]
