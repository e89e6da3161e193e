"""Every table and figure: when a study has it, its title, and how to read it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from emofuse.planning.plan import Plan

DECODING_COST = "decoding-cost"  # CPU times differ from run to run, so this one is kept apart from TABLES
FOR_PROGRAMS = ("predictions", "folds")  # far too long to read


@dataclass(frozen=True)
class Item:
    section: str
    title: str
    caption: str
    tables: tuple[str, ...] = ()  # from which a figure is drawn


TABLES = {
    "scores": Item(
        "Systems",
        "Scores",
        "UAR is the mean of the classes' recalls, and WAR the share of utterances that are right. NCE is above 0 "
        "where the confidences say more than the accuracy alone does. No row was picked for its score.",
    ),
    "differences": Item(
        "Systems",
        "Paired differences",
        "UAR of the first named less that of the second, on the same speakers. An interval that holds 0 shows "
        "no difference. The intervals are not widened for the number of rows.",
    ),
    "robustness": Item(
        "Systems",
        "Robustness",
        "A sample of held-out utterances, degraded with other seeds than the training copies. Compare a row with the "
        "sample's own `clean` row. `sure` is the percentage of decisions given at 90% or more, and `sure right` how "
        "many of those were right. The saved model's limits would add a note to `noted` percent, and give no label to "
        "`withheld` percent, but all are scored here.",
    ),
    "confusion": Item(
        "Systems", "Confusions of the final system", "How often each true label was given each predicted one."
    ),
    "published": Item(
        "Systems", "Published figures beside this study's", "Rows with a source are quoted, not measured here."
    ),
    "operating-points": Item(
        "Systems",
        "The final system as a detector",
        "Each threshold was set on training speakers for the false-alarm rate aimed at, in percent. The other "
        "columns show what it then did. `emofuse predict --false-alarm` sets it in the same way.",
    ),
    "recalls": Item(
        "Systems",
        "Recall by class, speaker and further column",
        "A row's UAR covers only the classes that occur in it, so compare rows that have as many classes.",
    ),
    "choices": Item(
        "Systems",
        "What each fold chose",
        "Each choice was made on that fold's training speakers alone. The fold `all` is the final model. "
        "A word share of 0 means that fusion listens to the voice alone.",
    ),
    "predictions": Item(
        "Systems",
        "Predictions",
        "Every held-out decision. Each figure under Scores can be recomputed from these.",
    ),
    "answer": Item(
        "Words",
        "How good must the recogniser be?",
        "`beam` is the narrowest whose UAR is shown to be within the margin of that recogniser's own widest. The "
        "further columns hold each recogniser against the references, or without those against every recogniser, "
        "for the words alone and fused with the voice. They are corrected for the number of recognisers. Beams are "
        "tested downwards from the widest. A narrower one may suffice too, but these speakers do not show it.",
    ),
    "pilots": Item(
        "Words",
        "How the beams were chosen",
        "Accuracy on a small sample of the training speakers, where the pilot tried that beam. It saw no label.",
    ),
    "recognisers": Item(
        "Words",
        "Recognisers",
        "Each at its widest beam. Errors are in percent of the reference words, and WA is 100 less their sum. "
        "`empty` counts utterances with no words, and `withheld` those where words that Whisper "
        "may have invented were dropped.",
    ),
    "common-errors": Item(
        "Words",
        "The commonest recognition errors",
        "At each recogniser's widest beam, over all scored utterances. A difference of spelling that is near the top "
        "lowers the word accuracy, and is no fault of the recogniser.",
    ),
    "language-models": Item(
        "Words",
        "Language models of the trained recognisers",
        "On speakers that each model has not heard. OOV is the percentage of their words outside its vocabulary, "
        "which perplexity leaves out.",
    ),
    "word-classifiers": Item(
        "Words",
        "Word classifiers",
        "At the widest beam, with matched training. `chosen` is whichever did best on each fold's inner folds, and "
        "learns from the references too where they showed a gain. Prefer it to the best row, which flatters.",
    ),
    "words-by-beam": Item(
        "Words",
        "The words system at each beam",
        "Word errors, and the recall of the classifier that each fold chose. That may learn from the training "
        "speakers' references as well as from their hypotheses.",
    ),
    "sweep": Item(
        "Words",
        "The whole sweep",
        "Matched training uses hypotheses of the same beam, best training those of the most accurate beam, and "
        "reference training the transcripts.",
    ),
    "ngram-orders": Item(
        "Words", "Salience by n-gram order", "Orders are cumulative: order 2 has single words and pairs."
    ),
    "salient-words": Item(
        "Words",
        "The most salient n-grams",
        "Among those said ten times or more by the training speakers. Salience is 0 for an n-gram that is spread "
        "like the classes. Some is always found by chance, so this list is no test.",
    ),
    "word-gain": Item(
        "Fusion",
        "What the words add to the voice",
        "Every voice system stacked with each recogniser's words, at each beam. The gain is in UAR over the voice "
        "alone, on the same speakers. Its intervals are not widened for the number of rows.",
    ),
    "fusion": Item(
        "Fusion",
        "The voice fused with each word system",
        "`words` is the word system alone. `rank` lets the more confident system decide, `mlp` is a small network "
        "on both systems' scores, `stacked` a linear model on them, and `early` gives "
        "salience features to the acoustic SVM, which there learns from the originals alone.",
    ),
    "fusion-by-beam": Item(
        "Fusion",
        "Fusion at each beam",
        "Rank fusion with the word classifier that each fold chose at that beam.",
    ),
    "feature-groups": Item(
        "Voice",
        "Each feature group alone",
        "With all of the group's features, and the SVM tuned in each fold. This section is of the originals alone.",
    ),
    "feature-count": Item(
        "Voice",
        "Recall by number of features",
        "At the middle of the SVM's grid. The system does not choose from this table.",
    ),
    "kernels": Item(
        "Voice", "Kernels", "Each is tuned inside each fold. The settings shown are those chosen most often."
    ),
    "balancing": Item(
        "Voice",
        "Class balancing",
        "`weights` weighs the classes equally. `split` averages SVMs on equal parts of the larger class.",
    ),
    "feature-ranking": Item(
        "Voice",
        "Features by gain ratio",
        "On all training speakers. A name reads contour.derivative.statistic.region.",
    ),
    "corpus": Item(
        "Corpus",
        "Utterances by split and class",
        "`dev` is the training speakers, who are scored by cross-validation.",
    ),
    "folds": Item("Corpus", "Folds", "Which utterances each fold trains on and holds out."),
    "skipped": Item("Corpus", "Skipped utterances", "Every utterance that is not scored, with the reason."),
}

FIGURES = {
    "detection": Item(
        "Systems",
        "Detecting one class",
        "The first two panels move the threshold over its whole range. In the third, confidences are true "
        "probabilities where the points lie on the diagonal.",
        ("predictions", "operating-points"),
    ),
    "robustness": Item(
        "Systems",
        "Outside the studio",
        "Lines are 95% intervals. The noise is pink and wanders in level, the room has a reverberation time of 0.5 s, "
        "and loose cuts add half a second at each end.",
        ("robustness",),
    ),
    "recognisers": Item(
        "Words",
        "Every recogniser on one axis",
        "Each point is a recogniser at one beam, with the word classifier and training that each fold chose. Bands "
        "and lines are 95% intervals. They overlap where paired differences, in the tables, may still be clear.",
        ("words-by-beam", "word-gain"),
    ),
    "sweep": Item(
        "Words",
        "Recall against recognition accuracy",
        "Each point is a beam. Where a curve is flat, a better recogniser buys nothing. The band is the 95% "
        "interval of matched training. For WAR, chance is always naming the most common class.",
        ("sweep",),
    ),
    "cost": Item(
        "Words",
        "Recall against decoding cost",
        "Up and to the left is better. CPU times are this machine's, and vary from run to run.",
        ("words-by-beam", "word-gain", DECODING_COST),
    ),
    "systems": Item(
        "Fusion",
        "Voice, words and both",
        "The papers' rank fusion, with the first recogniser. Words help where its curve lies above the acoustic "
        "line. Bands are 95% intervals.",
        ("words-by-beam", "fusion-by-beam", "scores"),
    ),
    "feature-count": Item(
        "Voice",
        "Recall against the number of features",
        "Features are added in order of gain ratio. Bands are 95% intervals.",
        ("feature-count",),
    ),
}


@dataclass(frozen=True)
class FigureSpec:
    kind: str  # a key of FIGURES
    split: str = ""
    classifier: str = ""

    @property
    def name(self) -> str:
        return "-".join(filter(None, (self.kind, self.classifier, self.split)))


def table_names(plan: Plan) -> list[str]:
    wanted = {
        "Words": bool(plan.sources),
        "Fusion": plan.has_fusion,
        "Voice": plan.has_experiments,
        "robustness": bool(plan.corpus.robustness),
        "feature-ranking": plan.has_audio,
        "pilots": bool(plan.piloted),
        "published": bool(plan.study.published),
        "language-models": bool(plan.trained_models),
    }
    names = [name for name, item in TABLES.items() if wanted.get(name, wanted.get(item.section, True))]
    return [*names, DECODING_COST] if plan.decoding else names


def figure_specs(plan: Plan) -> list[FigureSpec]:
    classifiers = dict.fromkeys(name for source in plan.swept for name in plan.classifiers(source))
    by_split = [FigureSpec("detection"), *(FigureSpec("sweep", classifier=name) for name in classifiers)]
    if plan.decoding:
        by_split.append(FigureSpec("cost"))
    if plan.has_fusion and plan.swept:
        by_split += [FigureSpec("recognisers"), FigureSpec("systems")]
    specs = [replace(spec, split=split) for spec in by_split for split in plan.facts.splits]
    whole = {"robustness": plan.corpus.robustness, "feature-count": plan.has_experiments}
    return specs + [FigureSpec(kind) for kind, is_wanted in whole.items() if is_wanted]


def tables_of_figures(specs: Iterable[FigureSpec]) -> list[str]:
    return sorted({"corpus", *(name for spec in specs for name in FIGURES[spec.kind].tables)})
