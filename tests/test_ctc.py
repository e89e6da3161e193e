"""CTC recognisers: Kaldi's search against an exhaustive one, ARPA files, MMS's adapters, and a whole study."""

import gzip
import itertools
import math

import numpy as np
import pytest
import soundfile
from support import (
    TOKENS,
    assert_agrees,
    demo_manifest,
    emofuse,
    needs_kaldi,
    needs_neural,
    planned,
    table,
    tiny_ctc_model,
    write_study,
)

from emofuse import load_model
from emofuse.audio.clips import Clip, Utterance
from emofuse.recognisers.ctc.decoder import CtcDecoder
from emofuse.recognisers.ctc.preparer import CtcNetwork
from emofuse.recognisers.ctc.tokens import Alphabet
from emofuse.recognisers.ctc.trainer import CtcGraph
from emofuse.recognisers.kaldi.install import Kaldi
from emofuse.recognisers.training.arpa import read_arpa
from emofuse.recognisers.training.perplexity import LanguageModel
from emofuse.recognisers.training.training_set import TrainingSet
from emofuse.runtime.errors import InputError
from emofuse.runtime.located import ModelFolder
from emofuse.text.spelling import Spelling

ALPHABET = Alphabet(TOKENS, "<pad>", "|", len(TOKENS))
MANIFEST = demo_manifest(speakers=5, each=12)
UNIGRAMS = {"to": 0.3, "too": 0.1, "a": 0.2, "at": 0.1, "</s>": 0.3}
ARPA = """Made by hand.

\\data\\
ngram 1=7
ngram 2=3

\\1-grams:
-99 <s> -0.3
-0.6 </s>
-1 <UNK> -0.1
-0.5 GO -0.2
-2 go
-0.7 LEFT
-0.9 E-MAIL

\\2-grams:
-0.1 <s> GO
-0.2 GO LEFT
-0.4 <UNK> GO

\\end\\
"""


class Replay:
    """Stands in for the network. Its "samples" are the log probabilities."""

    frame_seconds = 0.02

    def log_probabilities(self, samples, rate):
        return samples


def decoder_of(folder, training):
    CtcGraph(Kaldi.of(None), ALPHABET).train(training, folder / "graph")
    network = CtcNetwork(ModelFolder("", None), None)
    vars(network)["_loaded"] = Replay(), ALPHABET
    return CtcDecoder(ModelFolder.at(folder / "graph"), Kaldi.of(None), 1, 0, network)


def decoded(decoder, outputs, beam=30):
    return decoder.decode([Utterance(Clip(str(number), ""), each, 0) for number, each in enumerate(outputs)], beam)


def frames(path, sureness=12, noise=0):
    logits = sureness * np.eye(len(TOKENS))[[TOKENS.get(token, 0) for token in path]] + noise
    return logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)


def best_path(outputs, tokens):
    """The log probability of the best CTC alignment, by Graves's recursion with a maximum for its sum."""
    states = np.array([0, *(column for token in tokens for column in (TOKENS[token], 0))])
    may_skip = (states != 0) & (states != np.roll(states, 2))
    scores = np.where(np.arange(len(states)) < 2, outputs[0, states], -np.inf)
    for frame in outputs[1:]:
        before = np.concatenate([[-np.inf] * 2, scores])
        scores = frame[states] + np.max([scores, before[1:-1], np.where(may_skip, before[:-2], -np.inf)], axis=0)
    return scores[-2:].max()


@pytest.fixture(scope="module")
def unigram_decoder(tmp_path_factory):
    ngrams = [("<s>", -99, 0), *((word, math.log10(share), 0) for word, share in UNIGRAMS.items())]
    return decoder_of(tmp_path_factory.mktemp("ctc"), TrainingSet([], ngrams=ngrams))


@needs_kaldi
def test_a_repeated_letter_needs_a_blank_and_words_are_timed(unigram_decoder):
    heard, silence = decoded(unigram_decoder, [frames("__TTOO|__TO_O||A_|_"), frames("_____")])
    assert (heard.words, silence.words) == (["to", "too", "a"], [])
    assert (heard.starts, heard.ends) == ([0.04, 0.18, 0.3], [0.12, 0.26, 0.34])
    assert min(heard.confidences) > 0.99


@needs_kaldi
def test_a_words_confidence_is_its_posterior(unigram_decoder):
    outputs = frames("_TO__|", sureness=30)
    outputs[4, [TOKENS["<pad>"], TOKENS["O"]]] = np.log([0.2, 0.8])
    (heard,) = decoded(unigram_decoder, [outputs])
    assert (heard.words, heard.confidences) == (["too"], [pytest.approx(0.1 * 0.8 / (0.1 * 0.8 + 0.3 * 0.2), abs=0.01)])


@needs_kaldi
def test_a_wide_beam_finds_what_an_exhaustive_search_does_and_a_narrow_one_does_not(unigram_decoder):
    random, words = np.random.default_rng(0), list(UNIGRAMS)[:-1]
    sentences = list(itertools.product([*words, ""], repeat=2))
    outputs, expected = [], []
    while len(outputs) < 25:
        path = "".join("_".join(word.upper()) + "|" for word in random.choice(words, 2))
        own = frames(path, sureness=6, noise=random.normal(0, 2, (len(path), len(TOKENS))))
        own[:, TOKENS["|"]] = np.where(np.array(list(path)) == "|", 30, -30)  # so that none is missed or added
        scores = [
            best_path(own, "|".join(each).upper() + "|") + sum(math.log(UNIGRAMS.get(word, 1)) for word in each)
            for each in sentences
        ]
        if np.diff(np.sort(scores)[-2:]) > 2:  # the least Bayes risk is then the best path's
            outputs.append(own)
            expected.append(list(filter(None, sentences[np.argmax(scores)])))
    assert [each.words for each in decoded(unigram_decoder, outputs)] == expected
    assert [each.words for each in decoded(unigram_decoder, outputs, beam=0.5)] != expected


def test_spelling_in_a_networks_tokens():
    assert ALPHABET.spelling("café's") == tuple("CAFE'S")
    assert ALPHABET.spelling("말") == ()
    assert Alphabet({"\u1106": 1, "\u1161": 2, "\u11af": 3}, "", None, 4).spelling("말") == (
        "\u1106",
        "\u1161",
        "\u11af",
    )


@pytest.mark.parametrize("name", ["lm.arpa", "lm.arpa.gz"])
def test_an_arpa_file_is_read_in_the_studys_spelling(tmp_path, name):
    content = ARPA.replace("\n", "\r\n").encode()
    (tmp_path / name).write_bytes(gzip.compress(content) if name.endswith("gz") else content)
    assert read_arpa(tmp_path / name, Spelling()) == [
        ("<s>", -99, -0.3),
        ("</s>", -0.6, 0),
        ("go", -0.5, -0.2),
        ("left", -0.7, 0),
        ("<s> go", -0.1, 0),
        ("go left", -0.2, 0),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("go left\n", "not a language model"),
        (ARPA[: ARPA.index("-0.2 GO")], "2 of the n-grams"),
        (ARPA.replace("-0.2 GO LEFT", "-0.2 GO"), "line 18"),
        (ARPA.replace("-0.7", "-0,7"), "line 13"),
        (ARPA.replace("2=3", "2=30000000"), "5,000,000 n-grams at most"),
    ],
)
def test_a_faulty_arpa_file_is_explained(tmp_path, text, message):
    (tmp_path / "lm.arpa").write_text(text)
    with pytest.raises(InputError, match=message):
        read_arpa(tmp_path / "lm.arpa", Spelling())


@needs_kaldi
@pytest.mark.parametrize("background", [(), ("turn round",)])
def test_an_arpa_model_mixed_with_transcripts_sums_to_one(tmp_path, background):
    (tmp_path / "lm.arpa").write_text(ARPA)
    ngrams = read_arpa(tmp_path / "lm.arpa", Spelling())
    decoder = decoder_of(tmp_path, TrainingSet([{"text": "go to the door"}], None, background, 0.5, ngrams))
    model = LanguageModel.read(tmp_path / "graph/lm.arpa")
    words = [ngram[0] for ngram in model.entries if len(ngram) == 1 and ngram != ("<s>",)]
    for history in (("<s>",), ("go",), ("go", "to")):
        assert sum(10 ** model.log_probability((*history, word)) for word in words) == pytest.approx(1, abs=0.02)
    assert decoded(decoder, [frames("GO|LEFT|TO|THE|DO_OR|")])[0].words == ["go", "left", "to", "the", "door"]


@needs_neural
@pytest.mark.parametrize(
    ("manifest", "settings", "message"),
    [
        (MANIFEST.drop(columns="transcript"), {}, "`background_text` or `arpa`"),
        (MANIFEST.assign(transcript="иди налево"), {}, "cannot spell the transcripts"),
        (MANIFEST, {"lexicon": "lexicon.txt"}, "not among the CTC model's tokens: OW"),
        (MANIFEST, {"ctc": "encoder"}, "vocab.json"),
    ],
)
def test_what_cannot_work_is_refused_before_any_job(tmp_path, manifest, settings, message):
    for name in ("network", "encoder"):
        tiny_ctc_model(tmp_path / name, TOKENS)
    (tmp_path / "encoder/vocab.json").unlink()
    (tmp_path / "lexicon.txt").write_text("go G OW")
    with pytest.raises(InputError, match=message):
        planned(tmp_path, manifest, recognisers={"own": {"ctc": "network"} | settings})


@needs_neural
def test_a_model_with_adapters_takes_that_of_its_language(tmp_path):
    import torch
    from safetensors.torch import save_file

    folder, russian = tmp_path / "mms", {"<pad>": 0, "|": 1, "и": 2, "д": 3}
    model = tiny_ctc_model(folder, {"eng": TOKENS, "rus": russian}, adapter_attn_dim=4, do_stable_layer_norm=True)
    weights = {name: values.detach().clone() for name, values in model._get_adapters().items()}
    head = {"lm_head.weight": torch.zeros(4, 32), "lm_head.bias": torch.tensor([0.0, 0, 9, 0])}
    save_file(weights | head, folder / "adapter.rus.safetensors")
    manifest = MANIFEST.assign(transcript="иди")
    for language, message in ((None, "three-letter code"), ("eng", "lacks the file adapter.eng")):
        with pytest.raises(InputError, match=message):
            planned(tmp_path, manifest, recognisers={"own": {"ctc": "mms", "language": language}})
    plan = planned(tmp_path, manifest, recognisers={"own": {"ctc": "mms", "language": "rus"}})
    network, alphabet = plan.corpus.recognisers["own"].final.network._loaded
    outputs = network.log_probabilities(*soundfile.read(MANIFEST.path[0]))
    assert (outputs.shape[1], set(outputs.argmax(axis=1))) == (alphabet.width, {russian["и"]})


@needs_neural
@needs_kaldi
def test_a_study_with_wav2vec2_and_its_saved_model(tmp_path):
    (tmp_path / "text.txt").write_text("\n".join(demo_manifest(speakers=15, each=36).transcript.iloc[180:]))
    recogniser = {"ctc": "facebook/wav2vec2-base-960h", "folds": 2, "background_text": "text.txt"}
    settings = {"beams": [0.5, 13], "folds": {"count": 2, "inner": 2}, "words": {"classifiers": ["svm-confidence"]}}
    study = write_study(tmp_path, MANIFEST, recognisers={"own": recogniser}, **settings)
    wanted = ("model", "tables/predictions.csv", "tables/words-by-beam.csv", "tables/language-models.csv")
    emofuse("run", study, *(f"results/small/{name}" for name in wanted), cwd=tmp_path)

    results = tmp_path / "results/small"
    assert len(list(results.glob("prepared/*/*.frames"))) == len(list(results.glob("searches/*/*.found"))) / 2 == 3
    narrow, wide = table(results, "words-by-beam").query("recogniser == 'own' and split == 'dev'").wa
    assert narrow + 15 < wide and wide > 80
    found = load_model(results / "model").predict(MANIFEST.path[MANIFEST.split == "test"])
    assert_agrees(found, table(results, "predictions").query("system == 'final' and split == 'test'"))
