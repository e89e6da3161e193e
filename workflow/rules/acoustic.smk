# Acoustic features, and the SVM of each fold.

from emofuse.acoustic.features.catalogue import GROUPS

SVM_SETTINGS = {key: value for key, value in SETTINGS["acoustic"].items() if key not in ("features", "tables")}


rule extract_features:
    """Every feature of one shard, from frames that are computed once."""
    input:
        shard=shard_file("shard"),
    output:
        features=STUDY / "features/shards/{shard}.npz",
    log:
        log_file("extract_features/{shard}"),
    benchmark:
        timing_file("extract_features/{shard}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        settings=planned(lambda stages, _: SETTINGS["acoustic"]["features"] | {"band": stages.plan["band"]}),
        code=code("extract_features"),
    script:
        "../scripts/extract_features.py"


rule gather_features:
    input:
        shards=planned(lambda stages, _: expand(rules.extract_features.output.features, shard=stages.plan["shards"])),
    output:
        **{group: STUDY / f"features/{group}.parquet" for group in GROUPS},
    log:
        log_file("gather_features"),
    benchmark:
        timing_file("gather_features")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        code=code("gather_features"),
    script:
        "../scripts/gather_features.py"


rule import_features:
    """A user's own table, as one more group."""
    input:
        labels=DESIGN["labels"],
    output:
        features=STUDY / "features/own/{group}.parquet",
    log:
        log_file("import_features/{group}"),
    benchmark:
        timing_file("import_features/{group}")
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        table=planned(
            lambda stages, w: stages.plan["tables"][w.group]
            | {"path": SETTINGS["acoustic"]["tables"][w.group], "encoding": SETTINGS["corpus"].get("encoding")}
        ),
        code=code("import_features"),
    script:
        "../scripts/import_features.py"


FEATURES = [*rules.gather_features.output, *expand(rules.import_features.output, group=SETTINGS["acoustic"]["tables"])]
ACOUSTIC_FILES = {
    "scores": STUDY / "scores/{system}/fold-{folds}.parquet",
    "choices": STUDY / "scores/{system}/fold-{folds}.choices.parquet",
    "ranking": STUDY / "scores/{system}/fold-{folds}.ranking.parquet",
}


rule fit_acoustic:
    """Rank the features and tune the SVM inside each fold's training speakers, then score those held out."""
    input:
        **DESIGN,
        features=FEATURES,
    output:
        **ACOUSTIC_FILES,
        experiments=[STUDY / "scores/{system}/fold-{folds}.experiments.parquet"] * SVM_SETTINGS["experiments"],
    log:
        log_file("fit_acoustic/{system}-{folds}"),
    benchmark:
        timing_file("fit_acoustic/{system}-{folds}")
    wildcard_constraints:
        system="acoustic",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        mem_mb=memory,
        runtime=minutes,
    params:
        folds=planned(lambda stages, wildcards: stages.fold_batches[wildcards.folds]),
        settings=SVM_SETTINGS,
        seed=SETTINGS["seed"],
        code=code("fit_acoustic"),
    script:
        "../scripts/fit_acoustic.py"


use rule fit_acoustic as fit_normalised_acoustic with:
    output:
        **ACOUSTIC_FILES,
    wildcard_constraints:
        system=f"acoustic{NORMALISED}",
