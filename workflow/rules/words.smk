# The word classifiers.


use rule job as embed_sentences with:
    input:
        words=planned(lambda plan, w: word_files(plan, w.source)[plan.beams(w.source).index(float(w.beam))]),
    output:
        embeddings=SENTENCES,
    log:
        log_file("embed_sentences/{source}-{beam}"),
    benchmark:
        timing_file("embed_sentences/{source}-{beam}")
    resources:
        **asks_for(lambda plan, _: plan.corpus.sentences.needs(needs.workload(plan))),
    params:
        **runs("embed_sentences", embedding=lambda plan, _: plan.corpus.sentences),


# Every classifier on one source of words: at each beam, in each fold, with each kind of training.
use rule job as classify_words with:
    input:
        **DESIGN,
        words=planned(lambda plan, wildcards: word_files(plan, wildcards.source)),
        references=planned(
            lambda plan, w: [CORPUS["transcripts"]] if REFERENCE in plan.sources and w.source != REFERENCE else []
        ),
        sentences=planned(sentence_files),
        errors=planned(lambda plan, w: expand(f"{WORD_ERRORS}.parquet", source={w.source} & set(plan.scored))),
    output:
        scores=f"{WORDS_FIT}.parquet",
        decisions=f"{WORDS_FIT}.decisions.parquet",
        choices=f"{WORDS_FIT}.choices.parquet",
        state=f"{WORDS_FIT}.npz",
    log:
        log_file("classify_words/{source}"),
    benchmark:
        timing_file("classify_words/{source}")
    resources:
        **asks_for(lambda plan, wildcards: needs.word_sweep(plan, wildcards.source)),
    params:
        **runs(
            "classify_words",
            beams=lambda plan, wildcards: plan.beams(wildcards.source),
            classifiers=word_classifiers,
            kept=kept_word_folds,
        ),


# Salience by n-gram order, and the most salient n-grams, at each recogniser's widest beam.
use rule job as study_salience with:
    input:
        **DESIGN,
        words=widest_words(lambda plan: plan.real_sources),
    output:
        **tables("ngram-orders", "salient-words"),
    log:
        log_file("study_salience"),
    benchmark:
        timing_file("study_salience")
    params:
        **runs("study_salience", sources=lambda plan, _: plan.real_sources, salience=salience, notes=notes),
