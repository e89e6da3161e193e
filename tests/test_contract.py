"""What every kind in the registries must keep: held-out labels change nothing, and what is saved is what scored."""

import numpy as np
import pandas as pd
import pytest
from support import DEMO, TOKENS, demo_manifest, needs_neural, planned, tiny_ctc_model, tiny_encoder

from emofuse.audio.clips import Clip, Utterance, read_clips
from emofuse.corpus.shards import clip_of, read_audio, read_shard, read_speech
from emofuse.evaluation.design import Design
from emofuse.evaluation.folds import assign_folds
from emofuse.evaluation.outcomes import held_out_outcomes
from emofuse.model.format import read_model
from emofuse.model.saving import save_model
from emofuse.model.scoring import Scorer
from emofuse.planning.corpus_plan import CorpusPlan
from emofuse.recognisers.hypotheses import Hypothesis
from emofuse.recognisers.registry import RECOGNISERS
from emofuse.runtime.plain import identity, write_state
from emofuse.systems import registry
from emofuse.systems.fitting import fit_system, read_features
from emofuse.systems.fusion.headline import headline_systems
from emofuse.systems.vectors import write_vectors
from emofuse.systems.words.choice import classify_words
from emofuse.systems.words.ngrams import Tokens
from emofuse.systems.words.sources import WordSource

MANIFEST = demo_manifest(speakers=5, each=36).groupby(["speaker", "label"]).head(4).reset_index(drop=True)
IS_TEST = MANIFEST.split == "test"
MANIFEST.loc[MANIFEST.index[-2:], "transcript"] = ["zebra crossing", "go zebra"]
OWN = pd.DataFrame(np.random.default_rng(0).normal(size=(len(MANIFEST), 3)), MANIFEST.id, list("abc")).round(3)
OWN["a"] += (MANIFEST.label == "NEG").to_numpy()
TEXT_ONLY = {"columns": {"path": "none"}}


def own(**system):
    return {"systems": {"own": {"features": "own.csv"} | system}, "final": "own", "corpus": TEXT_ONLY}


def words(name):
    return {"words": {"classifiers": [name]}, "corpus": TEXT_ONLY}


# A study for each kind, by its registry. A new kind needs a line here.
CASES = {
    "EXTRACTORS": {
        "acoustic": {"final": "acoustic"},
        "embedding": {"systems": {"own": {"features": "./encoder", "classifier": "svm"}}, "final": "own"},
        "table": own(),
    },
    "CLASSIFIERS": {
        "svm": {"speaker_normalisation": True, "final": "acoustic-speaker-normalised"},
        "probe": {"embeddings": ["encoder"], "final": "embedding-encoder"},
        "scikit-learn": own(classifier="sklearn.ensemble.ExtraTreesClassifier", options={"n_estimators": 5}),
        "imported": {"systems": {"own": {"scores": "scores.csv"}}, "corpus": TEXT_ONLY},
    },
    "WORD_CLASSIFIERS": {name: words(name) for name in ("salience", "svm", "dmnb")}
    | {"encoder": {"words": {"encoder": "sentence-transformers/all-MiniLM-L6-v2"}, "corpus": TEXT_ONLY}},
    "FUSIONS": {"rank": {"final": "fusion"}, "stacked": own() | {"final": "stacked"}},
}
NEURAL = ("embedding", "probe", "encoder")
RECOGNISER_CASES = {
    "vosk": {"vosk": str(DEMO / "vosk")},
    "trained-vosk": {"train": "vosk"},
    "gmm": {"train": "gmm"},
    "whisper": {"whisper": "openai/whisper-tiny"},
    "ctc": {"ctc": "network"},
    "imported": {"hypotheses": "heard.csv"},
    "simulated": None,
}


def case(kind, *values):
    return pytest.param(kind, *values, marks=needs_neural if kind in (*NEURAL, "whisper", "ctc") else (), id=kind)


def test_every_kind_has_a_case():
    assert {name: cases.keys() for name, cases in CASES.items()} == {
        name: getattr(registry, name).keys() for name in CASES
    }
    assert RECOGNISER_CASES.keys() == RECOGNISERS.keys()


def records_of(folder, shards):
    return [record for shard in shards for record in read_shard(folder / f"shards/{shard}.json")]


def extract(plan, folder):
    for name, extractor in plan.extractors.items():
        records = records_of(folder, plan.shards_of(extractor))
        utterances = (
            read_speech(records, []) if extractor.reads_audio else map(Utterance.unheard, map(clip_of, records))
        )
        (folder / name).mkdir()
        write_vectors(folder / name / "all.npz", [each["id"] for each in records], extractor.extract(utterances))
    return [str(folder / name / "all.npz") for name in plan.extractors]


def study(plan, folder, features, labels):
    """As the workflow runs it. The states of the fold `all` go to `folder`."""
    rows = MANIFEST.assign(label=labels, test=IS_TEST)
    design = Design.from_tables(rows, assign_folds(rows, rows[["id"]], plan.study.folds, 0))
    systems, fitted = {}, {}
    for name, system in plan.lineup.voice.items():
        fits = fit_system(system, read_features(system, features, design), design, list(design.folds), ["all"])
        systems[name], fitted[name] = fits.scores, fits.fitted
    tokens = Tokens.of(plan.facts.spelling.normalise(text).split() for text in MANIFEST.transcript)
    name = plan.classifiers("reference")[-1]
    if plan.corpus.sentences:
        write_vectors(folder / "sentences.npz", tokens.texts(), plan.corpus.sentences.embed(tokens.texts()))
    classifier = plan.word_classifier(name).with_embeddings([folder / "sentences.npz"])
    results = classify_words(design, WordSource({np.inf: tokens}, None, None), {name: classifier}, ["all"])
    systems["words"], fitted["words"] = results.systems[-1][1], results.fitted
    headline = headline_systems(design, systems, plan.lineup, plan.facts.target)
    for name, state in (fitted | {"decider": headline.decider}).items():
        write_state(folder / f"{name}.npz", state)
    return design, headline.systems


@pytest.mark.parametrize(("kind", "settings"), [case(*each) for cases in CASES.values() for each in cases.items()])
def test_a_system(tmp_path, kind, settings):
    OWN.to_csv(tmp_path / "own.csv")
    OWN[["a"]].rename(columns={"a": "score_NEG"}).to_csv(tmp_path / "scores.csv")
    if kind in ("embedding", "probe"):
        tiny_encoder(tmp_path / "encoder")
    plan = planned(tmp_path, MANIFEST, folds={"count": 2, "inner": 2}, augmentation={"copies": 1}, **settings)
    features = extract(plan, tmp_path)
    _, flipped = study(plan, tmp_path, features, MANIFEST.label.mask(IS_TEST, MANIFEST.label[::-1].to_numpy()))
    design, systems = study(plan, tmp_path, features, MANIFEST.label)
    for name, system in systems.items():
        np.testing.assert_array_equal(system["all"].held_out.by_class, flipped[name]["all"].held_out.by_class)
        np.testing.assert_array_equal(system["all"].held_out.confidence, flipped[name]["all"].held_out.confidence)

    (tmp_path / "model").mkdir()
    states = {name: tmp_path / f"{name}.npz" for name in plan.lineup.final_parts}
    save_model(plan, states, tmp_path / "decider.npz", None, tmp_path / "model")
    assert str(tmp_path) not in (tmp_path / "model/model.json").read_text()
    model = read_model(tmp_path / "model")
    scorer, test = Scorer(model), MANIFEST[IS_TEST]
    clips = [Clip(row.id, row.path) for row in test.itertuples()]
    recorded = [
        Utterance(clip, *audio, own_features=OWN.loc[clip.id].to_dict())
        for clip, audio in zip(clips, read_clips(clips), strict=True)
    ]
    heard = [Hypothesis.untimed("", text).normalised(model.text) for text in test.transcript]
    scores = scorer.scores([scorer.measure(each)[0] for each in recorded], heard)
    np.testing.assert_allclose(scores.by_class, systems["final"]["all"].held_out.by_class, atol=1e-4)
    expected = held_out_outcomes(design, systems["final"]).query("split == 'test'")
    decided = np.column_stack(model.decider.decide(scores, None))
    np.testing.assert_allclose(decided, expected[["predicted", "confidence", "p0", "p1"]], atol=1e-4)


@pytest.mark.parametrize(("kind", "settings"), [case(*each) for each in RECOGNISER_CASES.items()])
def test_a_recogniser(tmp_path, kind, settings):
    """Trained models are applied in test_training.py."""
    MANIFEST[["id"]].assign(text="go").to_csv(tmp_path / "heard.csv", index=False)
    if kind == "ctc":
        tiny_ctc_model(tmp_path / "network", TOKENS)
    named = {"recognisers": {"own": settings}} if settings else {"simulation": {"when": "always"}}
    relabelled, plan = (
        planned(tmp_path, MANIFEST.assign(label=labels), **named)
        for labels in (MANIFEST.label[::-1].to_numpy(), MANIFEST.label)
    )
    plan.corpus.write(tmp_path / "plan.json")
    (own_plan,) = CorpusPlan.read(tmp_path / "plan.json").recognisers.values()
    assert own_plan.recogniser.kind == kind
    assert [own_plan] == list(plan.corpus.recognisers.values()) == list(relabelled.corpus.recognisers.values())
    assert identity(own_plan) == identity(plan.corpus.recognisers[plan.swept[0]])
    if own_plan.final and not own_plan.trainers:
        (decoding,), beam = own_plan.decodings, plan.beams("own")[-1]
        utterances = list(read_audio(records_of(tmp_path, decoding.shards)[:2]))
        decoding.decoder.searcher.search(utterances, beam, tmp_path / "found")
        gathered = own_plan.recogniser.gather(beam, [(decoding.decoder, tmp_path / "found")], {})
        assert gathered == own_plan.final.decode(utterances, beam)
        assert all(each.words for each in gathered)
