"""Every kind of feature extractor, classifier and fusion, with its module or package."""

EXTRACTORS = {
    "acoustic": "emofuse.systems.acoustic",
    "embedding": "emofuse.systems.embedding",
    "table": "emofuse.systems.own.table",
}
CLASSIFIERS = {
    "svm": "emofuse.systems.svm",
    "probe": "emofuse.systems.probe",
    "scikit-learn": "emofuse.systems.own.scikit_learn",
    "imported": "emofuse.systems.own.imported",
}
WORD_CLASSIFIERS = {
    "salience": "emofuse.systems.words.salience",
    "svm": "emofuse.systems.words.svm",
    "dmnb": "emofuse.systems.words.dmnb",
    "encoder": "emofuse.systems.words.encoder",
}
# Further names under `words.classifiers`, each for a kind that then counts words by their confidences.
CONFIDENCE_WEIGHTED = {"salience-confidence": "salience", "svm-confidence": "svm", "dmnb-confidence": "dmnb"}
FUSIONS = {
    "rank": "emofuse.systems.fusion.rank",
    "stacked": "emofuse.systems.fusion.stacked",
}
