# From a manifest or a corpus folder to tables, folds and the plan.

from emofuse.planning.plan import planning_modules, planning_settings
from emofuse.runtime.code import code_digest


checkpoint read_corpus:
    """Check the corpus, and plan the jobs. Only audio files that have changed are read."""
    output:
        **CORPUS,
        plan=RESULTS / "corpus/plan.json",
    log:
        log_file("read_corpus"),
    benchmark:
        timing_file("read_corpus")
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **asks_for(Needs(2000, 30)),
    params:
        study=lambda wildcards, input: STUDY,
        settings=planning_settings(STUDY),
        state=corpus_state,
        code=code_digest(PROJECT / "workflow/scripts/read_corpus.py", planning_modules()),
    script:
        "../scripts/read_corpus.py"
