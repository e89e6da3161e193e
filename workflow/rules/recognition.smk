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


# What is the same at every beam: a network's output, or adapted features.
use rule job as prepare_decoding with:
    input:
        shard=shard_file("shard"),
        models=planned(lambda plan, wildcards: trained_models(preparer(plan, wildcards))),
        kaldi=kaldi_for(preparer),
    output:
        prepared=f"{PREPARED}.frames",
        cost=f"{PREPARED}.cost.json",
    log:
        log_file("prepare_decoding/{preparer}-{shard}"),
    benchmark:
        timing_file("prepare_decoding/{preparer}-{shard}")
    resources:
        **asks_for(lambda plan, w: preparer(plan, w).needs(needs.workload(plan, w.shard))),
    params:
        **runs("prepare_decoding", preparer=preparer),


checkpoint choose_beams:
    """The pilot of `beams: auto`."""
    input:
        shard=ancient(planned(lambda plan, w: RESULTS / f"corpus/shards/{pilot(plan, w).shard}.json")),
        prepared=planned(lambda plan, w: prepared_files(pilot(plan, w).decoder, pilot(plan, w).shard, ".frames")),
        models=planned(lambda plan, wildcards: trained_models(pilot(plan, wildcards))),
        kaldi=kaldi_for(pilot),
    output:
        choice=BEAM_CHOICE,
    log:
        log_file("choose_beams/{source}"),
    benchmark:
        timing_file("choose_beams/{source}")
    priority: 1
    conda:
        ENVIRONMENT
    resources:
        **asks_for(lambda plan, w: needs.pilot(plan, w.source)),
    params:
        **runs("choose_beams", pilot=pilot),
        corpus_seconds=lambda wildcards, input: sum(plan().corpus.seconds[shard] for shard in plan().corpus.shards),
    script:
        "../scripts/choose_beams.py"


# One shard at one beam.
use rule job as decode with:
    input:
        shard=shard_file("shard"),
        prepared=planned(lambda plan, w: prepared_files(searcher(plan, w), w.shard, ".frames")),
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
        prepared_costs=planned(prepared_costs),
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
