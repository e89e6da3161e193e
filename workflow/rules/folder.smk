# The results folder: whose it is, who is at work in it, and what in it can be trusted.

from emofuse.runtime.owner import check_owner, record_owner
from emofuse.runtime.runs import begin_run

FOLDER = Path(rules.read_corpus.output.plan).parents[1]  # RESULTS, under a module's `prefix`
# These may hold the user's own files too, so no rule has one as its output. Each stands for the output beside it.
FILLED = {
    FOLDER / "model": FOLDER / "model/model.json",
    FOLDER / "latex": FOLDER / "report.html",
    FOLDER / "figures": FOLDER / DRAWN.relative_to(RESULTS),
} | {FOLDER / "recognisers" / name: FOLDER / "recognisers" / name / "am/final.mdl" for name in STUDY.recognisers}


def take_over_folder():
    """Wait for what is left of an interrupted run."""
    with explained():
        begin_run(FOLDER, STUDY.document)
        record_owner(FOLDER, STUDY_FILES, STUDY.document)


if not internals.is_cluster_job(workflow):
    with explained():
        check_owner(FOLDER, STUDY_FILES, STUDY.document)
internals.keep_provenance_with(FOLDER, FILLED)
internals.redirect_targets(workflow, FILLED)
internals.before_jobs(workflow, take_over_folder, hide_settings=IS_MAIN)
