"""Acoustic features, and the SVM of each fold."""

from emofuse.acoustic.features.catalogue import GROUPS

SVM_SETTINGS = {key: value for key, value in SETTINGS["acoustic"].items() if key != "features"}


rule extract_features:
    """Every feature of one shard, from frames that are computed once."""
    input:
        shard=shard_file("shard"),
    output:
        features=STUDY / "features/shards/{shard}.npz",
    params:
        settings=planned(lambda stages, _: SETTINGS["acoustic"]["features"] | {"band": stages.plan["band"]}),
        code=code("extract_features"),
    log:
        log_file("extract_features/{shard}"),
    benchmark:
        timing_file("extract_features/{shard}")
    conda:
        ENVIRONMENT
    script:
        "../scripts/extract_features.py"


rule gather_features:
    input:
        shards=planned(lambda stages, _: expand(rules.extract_features.output.features, shard=stages.plan["shards"])),
    output:
        **{group: STUDY / f"features/{group}.parquet" for group in GROUPS},
    params:
        code=code("gather_features"),
    log:
        log_file("gather_features"),
    benchmark:
        timing_file("gather_features")
    conda:
        ENVIRONMENT
    script:
        "../scripts/gather_features.py"


rule fit_acoustic:
    """Rank the features and tune the SVM inside one fold's training speakers, then score those held out."""
    input:
        **DESIGN,
        features=rules.gather_features.output,
    output:
        scores=STUDY / "scores/acoustic/fold-{fold}.parquet",
        choice=STUDY / "scores/acoustic/fold-{fold}.choice.json",
        ranking=STUDY / "scores/acoustic/fold-{fold}.ranking.parquet",
        experiments=[STUDY / "scores/acoustic/fold-{fold}.experiments.parquet"] * SVM_SETTINGS["experiments"],
    params:
        settings=SVM_SETTINGS,
        seed=SETTINGS["seed"],
        code=code("fit_acoustic"),
    log:
        log_file("fit_acoustic/{fold}"),
    benchmark:
        timing_file("fit_acoustic/{fold}")
    conda:
        ENVIRONMENT
    script:
        "../scripts/fit_acoustic.py"


ACOUSTIC = {
    name: planned(lambda stages, _, files=files: expand(files, fold=stages.plan["folds"] * stages.acoustic))
    for name, files in rules.fit_acoustic.output.items()
}
