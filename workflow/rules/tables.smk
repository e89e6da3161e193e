# The tables.

from emofuse.report.catalogue import DECODING_COST
from emofuse.systems.registry import FUSIONS, WORD_CLASSIFIERS


# It waits for no system, so that scores can be made elsewhere on the same folds.
use rule job as tabulate_folds with:
    input:
        **DESIGN,
    output:
        **tables("folds"),
    log:
        log_file("tabulate_folds"),
    benchmark:
        timing_file("tabulate_folds")
    localrule: True
    params:
        **runs("tabulate_folds", notes=notes),


use rule job as tabulate_systems with:
    input:
        **DESIGN,
        audio=CORPUS["audio"],
        details=CORPUS["details"],
        skipped=CORPUS["skipped"],
        scores=SYSTEMS,
    output:
        **tables("corpus", "skipped", "scores", "predictions", "confusion", "recalls", "operating-points"),
        **(tables("published") if STUDY.published else {}),
    log:
        log_file("tabulate_systems"),
    benchmark:
        timing_file("tabulate_systems")
    params:
        **runs("tabulate_systems", target=lambda plan, _: plan.facts.target, published=STUDY.published, notes=notes),


use rule job as tabulate_ranking with:
    input:
        findings=planned(lambda plan, _: voice_files(plan, ACOUSTIC, ".findings.zip")[-1:]),
    output:
        **tables("feature-ranking"),
    log:
        log_file("tabulate_ranking"),
    benchmark:
        timing_file("tabulate_ranking")
    localrule: True
    params:
        **runs("tabulate_ranking", notes=notes),


use rule job as tabulate_acoustic with:
    input:
        **DESIGN,
        findings=planned(lambda plan, _: voice_files(plan, ACOUSTIC, ".findings.zip")),
        early=planned(lambda plan, _: early_fusion_files(plan, plan.early_fusion_sources[:1])),
    output:
        **tables("feature-groups", "feature-count", "kernels", "balancing"),
    log:
        log_file("tabulate_acoustic"),
    benchmark:
        timing_file("tabulate_acoustic")
    localrule: True
    params:
        **runs("tabulate_acoustic", notes=notes),


use rule job as tabulate_words with:
    input:
        **DESIGN,
        decisions=per_source(f"{WORDS_FIT}.decisions.parquet"),
        errors=per_source(f"{WORD_ERRORS}.parquet", lambda plan: plan.scored),
        mistakes=per_source(WORD_ERRORS / "widest.parquet", lambda plan: plan.scored),
        transcripts=CORPUS["transcripts"],
        widest=widest_words(lambda plan: plan.sources),
    output:
        **tables("sweep", "words-by-beam", "word-classifiers", "recognisers", "common-errors"),
        accuracy=ACCURACY,
    log:
        log_file("tabulate_words"),
    benchmark:
        timing_file("tabulate_words")
    params:
        **runs(
            "tabulate_words",
            sources=lambda plan, _: plan.sources,
            spelling=spelling,
            unit=STUDY.accuracy_unit,
            notes=notes,
        ),


use rule job as tabulate_fusion with:
    input:
        **DESIGN,
        measures=per_source(FUSION_MEASURES),
        stacked=per_source(STACKED_BY_BEAM),
        scores=SYSTEMS,
        accuracy=ACCURACY,
    output:
        **tables("fusion", "fusion-by-beam", "word-gain"),
    log:
        log_file("tabulate_fusion"),
    benchmark:
        timing_file("tabulate_fusion")
    params:
        **runs(
            "tabulate_fusion",
            sources=lambda plan, _: plan.sources,
            voice=lambda plan, _: plan.lineup.voice_alone,
            notes=notes,
        ),


use rule job as tabulate_differences with:
    input:
        **DESIGN,
        scores=SYSTEMS,
        decisions=per_source(f"{WORDS_FIT}.decisions.parquet"),
    output:
        **tables("differences"),
    log:
        log_file("tabulate_differences"),
    benchmark:
        timing_file("tabulate_differences")
    params:
        **runs(
            "tabulate_differences",
            sources=lambda plan, _: plan.sources,
            lineup=lambda plan, _: plan.lineup,
            notes=notes,
        ),


use rule job as tabulate_answer with:
    input:
        **DESIGN,
        accuracy=ACCURACY,
        words=per_source(f"{WORDS_FIT}.decisions.parquet"),
        stacked=per_source(STACKED_BY_BEAM, lambda plan: plan.sources if plan.has_fusion else []),
    output:
        **tables("answer"),
    log:
        log_file("tabulate_answer"),
    benchmark:
        timing_file("tabulate_answer")
    params:
        **runs("tabulate_answer", sources=lambda plan, _: plan.sources, margin=STUDY.margin, notes=notes),


use rule job as tabulate_pilots with:
    input:
        choices=beam_choices(),
    output:
        **tables("pilots"),
    log:
        log_file("tabulate_pilots"),
    benchmark:
        timing_file("tabulate_pilots")
    localrule: True
    params:
        **runs("tabulate_pilots", notes=notes),


use rule job as tabulate_cost with:
    input:
        audio=CORPUS["audio"],
        beams=beam_choices(),
        costs=planned(
            lambda plan, _: [
                f"{HYPOTHESES}.cost.json".format(source=name, beam=beam_name(beam)) for name, beam in plan.decodings
            ]
        ),
    output:
        cost=table(DECODING_COST),
    log:
        log_file("tabulate_cost"),
    benchmark:
        timing_file("tabulate_cost")
    localrule: True
    params:
        **runs("tabulate_cost", decodings=lambda plan, _: plan.decodings, notes=notes),


# The sample under each condition has been through `extract_features` and `decode`, as any shard has.
use rule job as tabulate_robustness with:
    input:
        **DESIGN,
        scores=SYSTEMS,
        transcripts=CORPUS["transcripts"],
        features=planned(features_under_conditions),
        training=planned(features_to_refit),
        states=planned(lambda plan, _: [file for name in listening(plan) for file in voice_files(plan, name, ".npz")]),
        words=per_source(f"{WORDS_FIT}.npz", lambda plan: plan.sources[:1] if plan.corpus.robustness.decodings else []),
        found=planned(searches_under_conditions),
        models=planned(lambda plan, _: trained_models(plan.corpus.robustness)),
        kaldi=kaldi_for(decoders_under_conditions),
        limits=planned(limits),
    output:
        **(tables("robustness") if STUDY.robustness else {}),
    log:
        log_file("tabulate_robustness"),
    benchmark:
        timing_file("tabulate_robustness")
    resources:
        **asks_for(lambda plan, _: needs.robustness(plan)),
    params:
        **runs(
            "tabulate_robustness",
            ids=lambda plan, _: plan.corpus.robustness.ids,
            lineup=lambda plan, _: plan.lineup,
            decoders=decoders_under_conditions,
            profiling=profiling,
            spelling=spelling,
            unit=STUDY.accuracy_unit,
            notes=notes,
            modules=[*FUSIONS.values(), *WORD_CLASSIFIERS.values()],
        ),
