"""Recognisers that are trained with Kaldi."""

import json
import re
import shutil

import jiwer
import numpy as np
import pandas as pd
import pytest
import soundfile
from support import DEMO, assert_agrees, demo_manifest, emofuse, needs_kaldi, normalise, planned, table, write_study

from emofuse import load_model
from emofuse.corpus.shards import read_shard
from emofuse.planning.building import plan_study
from emofuse.recognisers.kaldi import adaptation, data, gmm
from emofuse.recognisers.kaldi.gmm import easiest_to_align
from emofuse.recognisers.kaldi.graph import write_language_model
from emofuse.recognisers.kaldi.install import Kaldi
from emofuse.recognisers.kaldi.lexicon import Lexicon
from emofuse.recognisers.kaldi.workdir import KaldiWorkdir, kaldi_workdir
from emofuse.recognisers.trained_vosk.trainer import VoskTrainer
from emofuse.recognisers.training.perplexity import LanguageModel
from emofuse.recognisers.training.training_set import TrainingSet
from emofuse.recognisers.vosk.streaming import load_recogniser
from emofuse.runtime.errors import InputError
from emofuse.study.load import load_study


def plan_of(folder, manifest, **recogniser):
    study = load_study([write_study(folder, manifest, recognisers={"own": {"train": "vosk"} | recogniser})])
    return plan_study(study, folder)[2].recognisers["own"]


def test_no_model_hears_a_test_speaker_or_one_that_it_decodes(tmp_path):
    manifest, decoded = demo_manifest(speakers=7), []
    for decoding in plan_of(tmp_path, manifest).decodings:
        model, shards = decoding.trained_model, decoding.shards
        heard = {clip["speaker"] for clip in read_shard(tmp_path / f"shards/{model}.json")["utterances"]}
        clips = [clip for shard in shards for clip in read_shard(tmp_path / f"shards/{shard}.json")]
        assert not heard & {"s07", *(clip["speaker"] for clip in clips)}
        decoded += [clip["id"] for clip in clips]
    assert sorted(decoded) == list(manifest.id)


def test_only_training_transcripts_change_a_model(tmp_path):
    """A model and a shard are named by all that they hold, so the same names mean the same hypotheses."""
    manifest = demo_manifest()
    original, test = plan_of(tmp_path, manifest), manifest.split == "test"
    assert (
        plan_of(
            tmp_path,
            manifest.assign(transcript=manifest.transcript.mask(test, "zebra"), label=manifest.label[::-1].to_numpy()),
        )
        == original
    )
    assert (
        plan_of(tmp_path, manifest.assign(transcript=manifest.transcript.mask(manifest.index == 0, "zebra"))).checksum
        != original.checksum
    )


def test_gmm_recognisers_share_their_models_whatever_they_adapt_beyond_cmvn(tmp_path):
    none, *adapting = (
        plan_of(tmp_path, demo_manifest(), train="gmm", adaptation=steps).checksum for steps in adaptation.STEPS
    )
    assert len(set(adapting)) == 1
    assert none not in adapting


def test_a_background_with_the_studys_own_speakers_is_refused(tmp_path):
    demo_manifest().assign(speaker="other").to_csv(tmp_path / "background.csv")
    with pytest.raises(InputError, match="shares speakers or recordings"):
        plan_of(tmp_path, demo_manifest(), train="gmm", background="background.csv")


def test_a_lexicon_that_lacks_a_word_names_it(tmp_path):
    (tmp_path / "lexicon.txt").write_text("go g o\n")
    with pytest.raises(InputError, match=r"have no pronunciation: .*again"):
        plan_of(tmp_path, demo_manifest(), lexicon="lexicon.txt")


@pytest.mark.parametrize(
    ("language", "transcript", "phones"),
    [
        ("en-GB", "go right", {"G", "OW", "R", "AY", "T"}),
        ("de", "go right", set("goriht")),
        ("en", "grok xq", set("grokxq")),
    ],
)
def test_english_is_spelt_by_a_dictionary_if_that_has_its_words(tmp_path, language, transcript, phones):
    manifest, settings = demo_manifest().assign(transcript=transcript), {"own": {"train": "gmm"}}
    manifest.loc[0, "transcript"] = f"{transcript} grok"
    plan = planned(tmp_path, manifest, recognisers=settings, text={"language": language})
    training = TrainingSet.read(tmp_path / f"shards/{list(plan.trainers)[-1]}.json")
    assert set(Lexicon.of(training).phones) - {"K", "k", "AA"} == phones - {"k"}


def test_training_starts_on_short_utterances_that_their_words_fill():
    random = np.random.default_rng(0)
    seconds, rates = (
        random.uniform(1, 10, 2000),
        random.choice([1, 12, 12, 12, 12, 40], 2000, p=[0.35, *[0.15] * 4, 0.05]),
    )
    rates = rates + random.random(2000)
    chosen = easiest_to_align([{"seconds": s, "text": "a" * round(s * r)} for s, r in zip(seconds, rates, strict=True)])
    assert set(rates[chosen].astype(int)) == {12}
    assert 1790 < seconds[chosen].sum() <= 1800 and seconds[chosen].max() < 7


def test_a_missing_program_is_named(tmp_path):
    with (
        pytest.raises(InputError, match="The program gmm-absent is not in"),
        kaldi_workdir(tmp_path / "work", tmp_path) as workdir,
    ):
        workdir.run("gmm-absent | cat")


@pytest.fixture(scope="module")
def programs():
    return Kaldi.of(None).programs()


@needs_kaldi
def test_a_failed_program_gives_its_own_words(tmp_path, programs):
    with (
        pytest.raises(InputError, match=r"tree-info absent\nERROR .*absent"),
        kaldi_workdir(tmp_path / "work", programs) as workdir,
    ):
        workdir.run("tree-info absent", may_find_nothing=True)


@needs_kaldi
def test_the_mixed_language_model_sums_to_one_and_has_opengrms_perplexity(tmp_path, programs):
    texts = list(map(normalise, demo_manifest().transcript))
    training = TrainingSet([{"text": text} for text in texts[:40]], None, (*texts[40:], "the sun is late"), 0.2)
    lexicon, sentences = Lexicon.of(training), ["now go left", "the sun is go"]
    with kaldi_workdir(tmp_path / "work", programs) as workdir:
        lexicon.write(workdir)
        write_language_model(workdir, lexicon, training)
        model = LanguageModel.read(workdir.folder / "lm.arpa")
        workdir.write("new.txt", map(lexicon.numbered, sentences))
        printed = workdir.run(
            "farcompilestrings --symbols=numbers.txt --keep_symbols new.txt | ngramperplexity lm.fst -"
        )
    for history in (("<s>",), ("to", "the"), ("sun", "is")):
        assert sum(
            10 ** model.log_probability((*history, word)) for word in [*lexicon.word_ids, "</s>"]
        ) == pytest.approx(1, abs=1e-3)
    total, events, _, unknown = np.sum([model.measure(sentence) for sentence in sentences], axis=0)
    assert (10 ** (-total / events), unknown) == (
        pytest.approx(float(re.search(r"perplexity = ([\d.]+)", printed)[1]), rel=1e-3),
        0,
    )


@needs_kaldi
def test_training_twice_gives_the_same_vosk_model_and_one_at_8_khz_decodes(tmp_path, programs, monkeypatch):
    monkeypatch.setattr(data, "RATE", 8000)
    monkeypatch.setattr(data, "MFCC_OPTIONS", ["--sample-frequency=8000", "--use-energy=false", "--dither=0"])
    monkeypatch.setattr(gmm, "MONOPHONE_SECONDS", 60)  # as in a large corpus, they learn from a part
    rows = demo_manifest(speakers=2, each=20)
    rows = rows.assign(
        text=rows.transcript.map(normalise), seconds=[soundfile.info(path).duration for path in rows.path]
    )
    for name in "ab":
        VoskTrainer(Kaldi.of(None), seed=0).train(TrainingSet(rows.to_dict("records")), tmp_path / name)
    for file in ("am/final.mdl", "graph/HCLG.fst"):
        assert (tmp_path / "a" / file).read_bytes() == (tmp_path / "b" / file).read_bytes()
    decoder = load_recogniser(tmp_path / "a", 10)
    heard = [" ".join(decoder.decode("", *soundfile.read(path)).words) for path in rows.path[:10]]
    assert decoder.rate == 8000
    assert jiwer.wer(list(rows.text[:10]), heard) < 0.5


@needs_kaldi
def test_a_large_models_rescoring_is_kept_at_every_beam(tmp_path, programs):
    """The rescoring model is the graph's own, but with one word made very unlikely."""
    model, manifest = shutil.copytree(DEMO / "vosk", tmp_path / "model"), pd.read_csv(DEMO / "corpus/manifest.csv")
    clips = [
        soundfile.read(DEMO / "corpus" / path) for path in manifest.path[manifest.transcript.str.contains("please")]
    ]
    numbers = dict(map(str.split, (model / "graph/words.txt").read_text().splitlines()))
    lines = [line.split("\t") for line in (model / "lm.arpa").read_text().splitlines()]
    for fields in (fields for fields in lines if len(fields) > 1):
        fields[0] = "-30" if fields[1].endswith("please") else fields[0]
        fields[1] = " ".join(numbers[word] for word in fields[1].split())
    (model / "rescore").mkdir()
    workdir = KaldiWorkdir(model, programs)
    workdir.write("new.arpa", map("\t".join, lines))
    workdir.run(
        f"arpa-to-const-arpa --bos-symbol={numbers['<s>']} --eos-symbol={numbers['</s>']} new.arpa rescore/G.carpa"
    )
    workdir.run("arpa2fst --disambig-symbol=#0 --read-symbol-table=graph/words.txt lm.arpa rescore/G.fst")
    (model / "conf/model.conf").write_text((model / "conf/model.conf").read_text() + "--lattice-beam=12\n")
    plain, rescored = (load_recogniser(folder, 15) for folder in (DEMO / "vosk", model))
    heard = [sum("please" in each.decode("", *clip).words for clip in clips) for each in (plain, rescored)]
    assert heard[0] > 0.7 * len(clips) and heard[1] <= heard[0] - 3  # where the lattice has another way


@needs_kaldi
def test_the_papers_recogniser_with_a_background_and_a_lexicon(tmp_path, programs, monkeypatch):
    everyone = demo_manifest(speakers=10, each=36)
    everyone[everyone.speaker > "s05"].to_csv(tmp_path / "background.csv")
    manifest = demo_manifest(speakers=5, each=12)
    words = sorted(set(normalise(" ".join(everyone.transcript)).split()))
    entries = [f"{word.upper()} {' '.join(re.findall('th|ee|oo|ght|[a-z]', word))}" for word in words]
    (tmp_path / "lexicon.txt").write_text("\n".join([*entries, "THE(2) th ee", "TOO t o"]))
    shared = {"train": "gmm", "folds": 2, "background": "background.csv", "lexicon": "lexicon.txt"}
    recognisers = {"adapted": shared, "wordy": shared | {"lm_weight": 5, "insertion_penalty": -6}}
    study = write_study(
        tmp_path,
        manifest,
        recognisers=recognisers,
        beams=[10],
        kaldi=str(programs.parent),
        folds={"count": 2, "inner": 2},
    )
    wanted = ["model", *(f"tables/{name}.csv" for name in ("recognisers", "predictions", "language-models"))]
    emofuse("run", study, *(f"results/small/{name}" for name in wanted), cwd=tmp_path)

    results = tmp_path / "results/small"
    dev = table(results, "recognisers").query("split == 'dev'").set_index("recogniser")
    assert dev.wa["adapted"] > 68  # on 211 words, which the least change of the samples moves by a few points
    assert dev.insertions["wordy"] > dev.insertions["adapted"] + 1
    assert (
        len(list(results.glob("searches/*/*.found"))) == 3
    )  # two folds and the test split, shared by both recognisers
    assert table(results, "language-models").perplexity.between(4, 25).all()
    heard = pd.read_parquet(results / "hypotheses/adapted/beam-10.parquet")
    assert 0 < np.concatenate(heard.confidences).min() < 0.9
    found = load_model(results / "model").predict(manifest.path[manifest.split == "test"], one_speaker=True)
    assert_agrees(found, table(results, "predictions").query("system == 'final' and split == 'test'"))
    assert json.loads((results / "model/recogniser/gmm.json").read_text())["phones"].count("ght") == 1

    # A speaker with more utterances than adaptation learns from still has them all decoded.
    monkeypatch.setattr(adaptation, "UTTERANCES_TO_ADAPT_ON", 5)
    test = manifest[manifest.split == "test"]
    heard = load_model(results / "model").predict(test.path, one_speaker=True).text
    assert jiwer.wer(list(map(normalise, test.transcript)), list(heard)) < 0.3


def test_clusters_are_sought_in_shards_that_owe_nothing_to_the_speakers(tmp_path):
    def speakers_of_shards(**settings):
        study = write_study(
            tmp_path,
            demo_manifest(speakers=7, each=36),
            shard_minutes=1.8,
            recognisers={"own": {"train": "gmm", "folds": 2} | settings},
        )
        first = plan_study(load_study([study]), tmp_path)[2].recognisers["own"].decodings[0].shards
        return [len({clip["speaker"] for clip in read_shard(tmp_path / f"shards/{shard}.json")}) for shard in first]

    assert set(speakers_of_shards()) == {1}
    assert set(speakers_of_shards(speakers="clustered")) == {3}
