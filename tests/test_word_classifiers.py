import re

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.model_selection import cross_val_score
from sklearn.svm import LinearSVC
from support import default_word_classifier, design_of, needs_weka, weka

from emofuse import BagOfWordsSVM, DMNBClassifier, SalienceClassifier
from emofuse.systems.words.choice import classify_words
from emofuse.systems.words.ngrams import Tokens, Vocabulary
from emofuse.systems.words.sources import WordSource


def sentences(count, classes=2, seed=0):
    """Each class favours its own few words. Some sentences are empty."""
    random = np.random.default_rng(seed)
    labels = random.integers(classes, size=count)
    shares = np.ones((classes, 30)) + 6 * (np.arange(30) % 7 == np.arange(classes)[:, None])
    texts = [
        " ".join(f"w{word}" for word in random.choice(30, random.integers(9), p=shares[label] / shares[label].sum()))
        for label in labels
    ]
    return texts, labels


@pytest.mark.parametrize("order", [1, 2, 3])
def test_ngram_counts_agree_with_scikit_learn(order):
    (texts, _), (new, _) = sentences(60), sentences(40, seed=1)
    vocabulary = Vocabulary.of(Tokens.of(map(str.split, texts)), order)
    reference = CountVectorizer(ngram_range=(1, order)).fit(texts)
    assert sorted(vocabulary.names()) == list(reference.get_feature_names_out())
    ours = vocabulary.counts(Tokens.of(map(str.split, new))).toarray()[:, np.argsort(vocabulary.names())]
    np.testing.assert_array_equal(ours, reference.transform(new).toarray())


def test_a_word_seen_only_in_idl_has_the_papers_salience():
    classifier = SalienceClassifier().fit(["fein"] * 12 + ["aibo"] * 9947, ["IDL"] * 6601 + ["NEG"] * 3358)
    assert round(dict(zip(classifier.get_feature_names_out(), classifier.salience_, strict=True))["fein"], 2) == 0.41


def test_salience_with_confidences_by_hand():
    classifier = SalienceClassifier(order=2, smoothing=1).fit(
        ["no stop", "go", "go"], [1, 0, 0], confidences=[[0.5, 0.8], [1], [1]]
    )

    def odds(weight):  # of an n-gram seen only in class 1, whose prior is a third
        return np.log((weight + 1 / 3) / (1 / 3)) - np.log((2 / 3) / (2 / 3))

    expected = 0.9 * odds(0.5) + 0.1 * odds(0.8) + 0.09 * odds(0.4)
    assert classifier.decision_function(["No, stop!"], confidences=[[0.9, 0.1]])[0] == pytest.approx(expected)


@pytest.mark.parametrize("name", ["salience", "svm", "dmnb"])
def test_an_empty_utterance_has_an_answer_and_the_lowest_confidence(name):
    classifier = default_word_classifier(name)
    for texts in (["a", "b", "b", ""], [""] * 4):
        ngrams, (counts,) = classifier.vectorise([Tokens.of(map(str.split, texts))])
        scores = classifier.fit(ngrams, counts, np.array([0, 1, 1, 1]), 2).scores_of(counts)
        assert np.isfinite(scores.by_class).all()
        assert (scores.confidence[-1], scores.confidence.min()) == (0, 0)
    assert SalienceClassifier().fit(["a", "b", "b"], ["x", "y", "y"]).predict(["", "new"]).tolist() == ["y", "y"]


@pytest.mark.parametrize("name", ["salience", "svm", "dmnb"])
def test_a_shared_vocabulary_teaches_a_model_nothing(name):
    (texts, labels), classifier = sentences(80), default_word_classifier(name)
    training = Tokens.of(map(str.split, texts))
    new = Tokens.of([["w1", "unseen", "w2"], ["w3", "w0", "other"], ["unseen", "other"]])
    own, (counts,) = classifier.vectorise([training])
    alone = classifier.fit(own, counts, labels, 2).scores(new)
    shared, (counts, scored) = classifier.vectorise([training, new])
    fitted = classifier.fit(shared, counts, labels, 2)
    for scores in (fitted.scores_of(scored), fitted.without_unseen(training).scores(new)):
        np.testing.assert_allclose(scores.by_class, alone.by_class)
        np.testing.assert_allclose(scores.confidence, alone.confidence)
    assert alone.confidence[-1] == 0
    assert "unseen" not in fitted.without_unseen(training).ngrams.vocabulary.words


@needs_weka
@pytest.mark.parametrize("classes", [2, 4])
def test_dmnb_gives_wekas_probabilities(tmp_path, classes):
    texts, labels = sentences(150, classes)
    counts = CountVectorizer().fit_transform(texts)
    arguments = ["-t", "data.arff", "-T", "data.arff", "-p", "0", "-distribution"]
    printed = weka(tmp_path, counts.toarray(), labels, "weka.classifiers.bayes.DMNBtext", *arguments)
    wekas = np.array(
        [row.replace("*", "").split(",") for row in re.findall(r"\S+,\S+(?= *$)", printed, re.MULTILINE)], float
    )
    np.testing.assert_allclose(DMNBClassifier().fit(texts, labels).predict_proba(texts), wekas, atol=6e-4)
    np.testing.assert_allclose(DMNBClassifier().fit(counts, labels).predict_proba(counts), wekas, atol=6e-4)


def test_the_svm_is_a_linear_svc_on_tf_idf():
    texts, labels = sentences(200)
    bags = TfidfVectorizer(ngram_range=(1, 2), binary=True).fit_transform(texts)
    expected = LinearSVC(C=0.03, class_weight="balanced").fit(bags, labels).decision_function(bags)
    np.testing.assert_allclose(BagOfWordsSVM().fit(texts, labels).decision_function(texts) / 2, expected, atol=0.003)


@pytest.mark.parametrize("estimator", [SalienceClassifier(), DMNBClassifier(), BagOfWordsSVM()], ids=repr)
def test_the_estimators_work_in_scikit_learn_with_any_classes(estimator):
    texts, labels = sentences(600, classes=3)
    names = np.array(["calm", "angry", "sad"])[labels]
    assert cross_val_score(estimator, texts, names, cv=3).mean() > 0.6
    with pytest.raises(ValueError, match="list of strings"):
        clone(estimator).fit(texts, names).predict("one string")
    with pytest.raises(ValueError, match="negative"):
        clone(estimator).fit(sparse.csr_array(-np.eye(2)), [0, 1])


def test_a_script_without_spaces_can_be_learnt_from():
    classifier = SalienceClassifier().fit(
        ["我很生气", "真让人生气", "今天很好", "这个真好"], ["NEG", "NEG", "IDL", "IDL"]
    )
    assert list(classifier.predict(["他生气了", "天气 好"])) == ["NEG", "IDL"]


@pytest.mark.parametrize("name", ["salience", "svm", "dmnb"])
def test_references_join_the_training_where_the_inner_folds_show_a_gain(name):
    """The model that is kept is the one that was scored."""
    random = np.random.default_rng(0)
    labels = random.integers(2, size=400)
    design, texts = (
        design_of(labels, np.arange(400) % 8, count=2),
        2 * random.integers(300, size=(400, 12)) + labels[:, None],
    )
    true, heard, other = (Tokens.of(own.astype(str).tolist()) for own in (texts, texts[:, :1], texts ^ 1))
    for words, references, expected in ((heard, true, "pooled"), (true, other, "matched")):
        source = WordSource({1.0: words}, references, None)
        results = classify_words(design, source, {name: default_word_classifier(name)}, ["1"])
        assert set(results.choices.training) == {expected}
        found = results.fitted["1"].scores(words.of_rows(design.folds["1"].held_out))
        np.testing.assert_allclose(found.by_class, results.systems[-1][1]["1"].held_out.by_class, atol=1e-6)
