# Training recognisers, decoding at each beam, and counting word errors. These rules serve every kind of recogniser.


# Into the user's cache, unless it is there. This runs before each round of jobs that need it.
use rule job as install_kaldi with:
    output:
        temp(touch(KALDI)),
    log:
        log_file("install_kaldi"),
    benchmark:
        timing_file("install_kaldi")
    localrule: True
    resources:
        **asks_for(Needs(500, 5)),
    params:
        **runs("install_kaldi", kaldi=Kaldi.of(STUDY.kaldi)),


# A model is named by all that it learns from, so recognisers that agree on that share it.
use rule job as train_recogniser with:
    input:
        training=shard_file("model"),
        models=planned(lambda plan, wildcards: trained_models(trainer(plan, wildcards))),
        kaldi=kaldi_for(trainer),
    output:
        model=directory(MODEL),
    log:
        log_file("train_recogniser/{model}"),
    benchmark:
        timing_file("train_recogniser/{model}")
    priority: 1
    resources:
        **asks_for(lambda plan, w: trainer(plan, w).needs(needs.workload(plan, w.model))),
    params:
        **runs("train_recogniser", trainer=trainer),


# One shard at one beam.
use rule job as decode with:
    input:
        shard=shard_file("shard"),
        models=planned(lambda plan, wildcards: trained_models(searcher(plan, wildcards))),
        kaldi=kaldi_for(searcher),
    output:
        found=f"{SEARCH}.found",
        cost=f"{SEARCH}.cost.json",
    log:
        log_file("decode/{searcher}-{shard}-{beam}"),
    benchmark:
        timing_file("decode/{searcher}-{shard}-{beam}")
    resources:
        **asks_for(lambda plan, w: searcher(plan, w).needs(needs.workload(plan, w.shard))),
    params:
        **runs("decode", decoder=searcher),


# Every utterance's words at one beam. For simulated errors, the word accuracy takes the beam's place.
use rule job as gather_hypotheses with:
    input:
        found=searched(".found"),
        costs=searched(".cost.json"),
        tables=planned(lambda plan, w: [CORPUS[name] for name in recogniser(plan, w).corpus_tables]),
        models=planned(lambda plan, wildcards: trained_models(decoders(plan, wildcards))),
        kaldi=kaldi_for(decoders),
    output:
        hypotheses=f"{HYPOTHESES}.parquet",
        cost=f"{HYPOTHESES}.cost.json",
    log:
        log_file("gather_hypotheses/{source}-{beam}"),
    benchmark:
        timing_file("gather_hypotheses/{source}-{beam}")
    params:
        **runs(
            "gather_hypotheses",
            recogniser=recogniser,
            decoders=decoders,
            content=lambda plan, w: plan.corpus.recognisers[w.source].checksum,
            spelling=spelling,
        ),


# Align each beam's hypotheses with the reference transcripts.
use rule job as score_words with:
    input:
        transcripts=CORPUS["transcripts"],
        hypotheses=planned(lambda plan, wildcards: word_files(plan, wildcards.source)),
    output:
        errors=f"{WORD_ERRORS}.parquet",
        mistakes=WORD_ERRORS / "widest.parquet",
    log:
        log_file("score_words/{source}"),
    benchmark:
        timing_file("score_words/{source}")
    localrule: True
    params:
        **runs(
            "score_words",
            beams=lambda plan, wildcards: plan.beams(wildcards.source),
            unit=STUDY.accuracy_unit,
            spelling=spelling,
        ),


use rule job as score_language_models with:
    input:
        audio=CORPUS["audio"],
        transcripts=CORPUS["transcripts"],
        models=planned(lambda plan, _: expand(MODEL, model=[model for _, model, _ in plan.trained_models])),
    output:
        **tables("language-models"),
    log:
        log_file("score_language_models"),
    benchmark:
        timing_file("score_language_models")
    localrule: True
    params:
        **runs("score_language_models", models=lambda plan, _: plan.trained_models, notes=notes),
