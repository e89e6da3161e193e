# Features, and the classifier of each fold. These rules serve every kind of voice system.


use rule job as extract_features with:
    input:
        shard=shard_file("shard"),
    output:
        features=FEATURES,
    log:
        log_file("extract_features/{extractor}-{shard}"),
    benchmark:
        timing_file("extract_features/{extractor}-{shard}")
    resources:
        **asks_for(lambda plan, w: extractor(plan, w).needs(needs.workload(plan, w.shard))),
    params:
        **runs("extract_features", extractor=extractor),


# The acoustic features as tables, for the user alone.
use rule job as gather_features with:
    input:
        audio=CORPUS["audio"],
        shards=planned(
            lambda plan, _: feature_files(plan, plan.lineup.voice[ACOUSTIC].extractors[:1], with_copies=False)
        ),
    output:
        **FEATURE_GROUPS,
    log:
        log_file("gather_features"),
    benchmark:
        timing_file("gather_features")
    resources:
        **asks_for(lambda plan, _: needs.feature_tables(plan)),
    params:
        **runs("gather_features"),


# Make every choice inside each fold's training speakers, then score those held out. The fold `all` keeps its state.
use rule job as fit_system with:
    input:
        **DESIGN,
        features=planned(lambda plan, wildcards: features_of(plan, voice_system(plan, wildcards))),
    output:
        scores=f"{VOICE_FIT}.parquet",
        findings=f"{VOICE_FIT}.findings.zip",
        state=f"{VOICE_FIT}.npz",
    log:
        log_file("fit_system/{system}-{folds}"),
    benchmark:
        timing_file("fit_system/{system}-{folds}")
    resources:
        **asks_for(lambda plan, w: needs.fitting(plan, w.system, w.folds)),
    params:
        **runs(
            "fit_system",
            system=voice_system,
            kept=kept_voice_folds,
            folds=lambda plan, w: plan.fold_batches(w.system)[w.folds],
        ),


# What the final system's training audio was like.
use rule job as find_limits with:
    input:
        **DESIGN,
        features=planned(lambda plan, _: feature_files(plan, [plan.profiling.extractor], plan.profiling.copies > 0)),
    output:
        limits=LIMITS,
    log:
        log_file("find_limits"),
    benchmark:
        timing_file("find_limits")
    resources:
        **asks_for(lambda plan, _: needs.profiling(plan)),
    params:
        **runs("find_limits", profiling=profiling),
