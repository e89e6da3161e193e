# What a study leaves behind for new audio.


# Bundle what the fold `all` fitted.
use rule job as save_model with:
    input:
        states=planned(final_states),
        decider=DECIDER,
        beams=beam_choices(),
        limits=planned(limits),
        recogniser=planned(lambda plan, _: trained_models(plan.final_recogniser)),
    output:
        model=RESULTS / "model/model.json",
    log:
        log_file("save_model"),
    benchmark:
        timing_file("save_model")
    localrule: True
    params:
        **runs("save_model", plan=whole_plan),


# The Vosk model that has heard every training speaker, as an ordinary folder under the recogniser's name.
use rule job as export_recogniser with:
    input:
        model=planned(lambda plan, wildcards: trained_models(plan.corpus.recognisers[wildcards.source].final)),
    output:
        model=EXPORTED,
    log:
        log_file("export_recogniser/{source}"),
    benchmark:
        timing_file("export_recogniser/{source}")
    localrule: True
    params:
        **runs("export_recogniser"),
