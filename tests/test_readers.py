"""Each corpus layout, on a tree built to its description."""

import shutil

import audformat
import numpy as np
import pytest
from support import DATA, ROOT, corpus_of, demo_manifest, needs_data, write_audio, write_study

import emofuse
from emofuse.audio.band import FULL_BAND
from emofuse.commands.check import describe_study
from emofuse.corpus.reading import read_corpus
from emofuse.evaluation.folds import assign_folds
from emofuse.runtime.errors import InputError
from emofuse.study.load import load_study
from emofuse.study.settings import FoldSettings


def plant(folder, files):
    """Text where it is given, and otherwise a second of noise that differs from file to file."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if text is None:
            write_audio(
                folder / name,
                np.random.default_rng(list(name.encode())).normal(0, 0.1, (16000, 2)).astype(np.float32),
                16000,
            )
        else:
            (folder / name).write_text(text)


def rows(corpus):
    return corpus.labels.merge(corpus.transcripts[["id", "text"]], how="left").fillna("").to_numpy().tolist()


def test_emodb(tmp_path):
    plant(tmp_path / "c", {"wav/03a04Wa.wav": None, "wav/16a07Lb.wav": None, "wav/._03a04Wa.wav": ""})
    assert rows(corpus_of(tmp_path, path="c")) == [
        ["03a04Wa", "03", "anger", False, "heute abend könnte ich es ihm sagen"],
        ["16a07Lb", "16", "boredom", False, "in sieben stunden wird es soweit sein"],
    ]


def test_ravdess(tmp_path):
    plant(tmp_path / "c", {"Actor_09/03-01-05-02-02-01-09.wav": None})
    assert rows(corpus_of(tmp_path, path="c")) == [
        ["03-01-05-02-02-01-09", "09", "anger", False, "dogs are sitting by the door"]
    ]


@needs_data
@pytest.mark.parametrize("name", ["emodb", "ravdess"])
def test_the_real_folders_agree_with_their_manifests(tmp_path, name):
    for part in (DATA / name).glob("*/"):
        (tmp_path / part.name).symlink_to(part)
    by_layout, by_manifest = (
        read_corpus(load_study([ROOT / f"studies/{name}.yaml"], {"corpus": {"path": str(path)}}))
        for path in (tmp_path, DATA / name)
    )
    assert (by_layout.layout, by_manifest.layout) == ({"emodb": "EmoDB", "ravdess": "RAVDESS"}[name], "manifest")
    assert rows(by_layout) == rows(by_manifest)
    assert by_layout.passband == FULL_BAND
    assert not by_layout.notes
    assert list(by_layout.skipped.reason.str[:19]) == ["the audio is a copy"] * (name == "ravdess")


def test_crema_d_and_its_empty_file(tmp_path):
    plant(tmp_path / "c", {"AudioWAV/1001_DFA_ANG_XX.wav": None, "AudioWAV/1076_MTI_SAD_XX.wav": ""})
    corpus = corpus_of(tmp_path, path="c", skip_unreadable=True)
    assert rows(corpus) == [["1001_DFA_ANG_XX", "1001", "anger", False, ""]]
    assert list(corpus.skipped.id) == ["1076_MTI_SAD_XX"]


AIBO = {
    "wav/Ohm_01_015_00.wav": None,
    "wav/Mont_01_002_01.wav": None,
    "labels/IS2009EmotionChallenge/chunk_labels_2cl_corpus.txt": "Ohm_01_015_00 NEG 0.8\nMont_01_002_01 IDL 1\n",
    "labels/IS2009EmotionChallenge/chunk_labels_5cl_corpus.txt": "Ohm_01_015_00 E 0.6\nMont_01_002_01 N 1\n",
    "transliteration/transliteration.txt": "Ohm_01_015_00 Aibo , stopp !\nMont_01_002_01 lauf\n",
}


@pytest.mark.parametrize(("classes", "labels"), [(2, ["IDL", "NEG"]), (5, ["N", "E"])])
def test_aibo(tmp_path, classes, labels):
    plant(tmp_path / "c", AIBO)
    corpus = corpus_of(tmp_path, path="c", labels=f"chunk_labels_{classes}cl_corpus.txt")
    assert rows(corpus) == [
        ["Mont_01_002_01", "Mont_01", labels[0], True, "lauf"],
        ["Ohm_01_015_00", "Ohm_01", labels[1], False, "aibo stopp"],
    ]


def test_counts_that_differ_from_the_published_ones_stop_the_study(tmp_path):
    study = write_study(tmp_path, demo_manifest(), corpus={"expected_counts": {"train": {"NEG": 3358}}})
    with pytest.raises(InputError, match="gives 3358 NEG in the train split, and the corpus has"):
        describe_study(load_study([study]))


@pytest.mark.parametrize(
    ("negative", "neutral", "label"), [(15, 0, "NEG"), (14, 0, "IDL"), (10, 17, "NEG"), (10, 16, "IDL"), (9, 21, "IDL")]
)
def test_aibo_chunk_rule_at_its_boundaries(negative, neutral, label):
    votes = (["touchy", "emphatic"] * 15)[:negative] + ["neutral"] * neutral + ["joyful"] * (30 - negative - neutral)
    assert emofuse.aibo_chunk_label(np.reshape(votes, (6, 5))) == label


def test_iemocap(tmp_path):
    evaluation = (
        "% [START_TIME - END_TIME] TURN_NAME EMOTION [V, A, D]\n\n"
        "[6.29 - 8.23]\tSes01F_impro01_M000\tang\t[2.5, 2.5, 2.5]\nC-E2:\tAnger;\t()\n"
        "[10.01 - 11.39]\tSes01F_impro01_F001\txxx\t[2.5, 2.5, 2.5]\n"
    )
    files = {
        "Session1/dialog/EmoEvaluation/Ses01F_impro01.txt": evaluation,
        "Session1/dialog/transcriptions/Ses01F_impro01.txt": "Ses01F_impro01_M000 [6.29-8.23]: [LAUGHTER] No.\nM: Hm",
    } | {f"Session1/sentences/wav/Ses01F_impro01/Ses01F_impro01_{turn}.wav": None for turn in ("M000", "F001")}
    plant(tmp_path / "c", files)
    corpus = corpus_of(tmp_path, path="c")
    assert rows(corpus) == [["Ses01F_impro01_M000", "Session1M", "anger", False, "no"]]
    assert list(corpus.skipped.id) == ["Ses01F_impro01_F001"]
    assert list(corpus.details.session) == ["Session1"]


def test_meld_keeps_apart_the_clips_that_share_a_name(tmp_path):
    header = "Sr No.,Utterance,Speaker,Emotion,Sentiment,Dialogue_ID,Utterance_ID\n"
    tables = {
        "train_sent_emo.csv": header + '1,"Oh, it’s you!",A,joy,positive,0,0',
        "dev_sent_emo.csv": header + "1,No!,A,anger,negative,0,0",
    }
    plant(tmp_path / "c", tables)
    with pytest.raises(InputError, match="both the training and the test split"):
        corpus_of(tmp_path, path="c")
    text_only = corpus_of(tmp_path, path="c", accept_shared_speakers=True)
    assert rows(text_only) == [
        ["dev_dia0_utt0", "A", "anger", True, "no"],
        ["train_dia0_utt0", "A", "joy", False, "oh it's you"],
    ]
    assert text_only.audio.empty
    plant(tmp_path / "c", {"train_splits/dia0_utt0.mp4": None, "dev/dev_splits_complete/dia0_utt0.mp4": None})
    paths = corpus_of(tmp_path, path="c", accept_shared_speakers=True).audio.path
    assert [path.split("/")[-2] for path in paths] == ["dev_splits_complete", "train_splits"]


def test_meld_as_it_is_unpacked_with_corrected_cuts_and_recordings_that_it_lists_twice(tmp_path):
    header = "Sr No.,Utterance,Speaker,Emotion,Sentiment,Dialogue_ID,Utterance_ID\n"
    lines = header + "".join(f"1,Yes,{who},joy,positive,0,{number}\n" for number, who in enumerate("ABC"))
    clips = [f"train/train_splits/dia0_utt{number}.mp4" for number in range(3)]
    clips += [f"test/output_repeated_splits_test/{start}dia0_utt0.mp4" for start in ("", "final_videos_test")]
    plant(tmp_path / "c", {"test_sent_emo.csv": header + "1,No,D,anger,negative,0,0"} | dict.fromkeys(clips))
    with pytest.raises(InputError, match=r"train_sent_emo\.csv is not in this folder"):
        corpus_of(tmp_path, path="c")
    plant(tmp_path / "c", {"train/train_sent_emo.csv": lines})
    shutil.copy(tmp_path / "c" / clips[0], tmp_path / "c" / clips[1])
    corpus = corpus_of(tmp_path, path="c", skip_unreadable=True)
    assert [path.rpartition("/")[2] for path in corpus.audio.path] == [
        "final_videos_testdia0_utt0.mp4",
        "dia0_utt2.mp4",
    ]
    assert list(corpus.skipped.id) == ["train_dia0_utt0", "train_dia0_utt1"]


KALDI = {"audio/r.wav": None, "data/train/wav.scp": "r audio/r.wav\n"} | {
    f"data/train/{name}": text
    for name, text in {
        "segments": "a r 0 0.4 1\nb r 0.5 -1\n",
        "utt2spk": "a s1\nb s2\n",
        "text": "a Hello\nb\n",
        "utt2emo": "a NEG\nb IDL\n",
    }.items()
}


def test_kaldi_data(tmp_path):
    plant(tmp_path, KALDI)
    corpus = corpus_of(tmp_path, path="data/train")
    assert rows(corpus) == [["a", "s1", "NEG", False, "hello"], ["b", "s2", "IDL", False, ""]]
    assert list(corpus.audio.seconds) == [0.4, 0.5]
    assert list(corpus.audio.channel.fillna(0)) == [2, 0]


def test_a_command_in_wav_scp_is_refused_and_not_run(tmp_path):
    plant(tmp_path, KALDI | {"data/train/wav.scp": f"r touch {tmp_path}/ran |\n"})
    with pytest.raises(InputError, match=r"wav\.scp, line 1: this is a shell command"):
        corpus_of(tmp_path, path="data/train")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("storage", ["csv", "parquet"])
def test_audformat(tmp_path, storage):
    database = audformat.Database("d")
    database.schemes["transcription"] = audformat.Scheme(labels={"t1": "Good morning."})
    database["files"] = audformat.Table(audformat.filewise_index(["a.wav", "b.wav"]))
    for name, values in {"speaker": ["x", "y"], "transcription": ["t1", "t1"]}.items():
        database["files"][name] = audformat.Column(scheme_id=name if name in database.schemes else None)
        database["files"][name].set(values)
    for split, file, label in (("train", "a.wav", "anger"), ("test", "b.wav", "calm")):
        database.splits[split] = audformat.Split(split)
        database[split] = audformat.Table(audformat.segmented_index([file], ["0.25s"], ["0.75s"]), split_id=split)
        database[split]["emotion"] = audformat.Column()
        database[split]["emotion"].set([label])
    database.save(tmp_path / "c", storage_format=storage)
    plant(tmp_path / "c", {"a.wav": None, "b.wav": None})
    corpus = corpus_of(tmp_path, path="c")
    assert [row[1:] for row in rows(corpus)] == [
        ["x", "anger", False, "good morning"],
        ["y", "calm", True, "good morning"],
    ]
    assert list(corpus.audio.seconds) == [0.5, 0.5]

    database["voice"] = audformat.Table(database["train"].index.copy(), split_id="train")
    database["voice"]["emotion"] = audformat.Column()
    database["voice"]["emotion"].set(["fear"])
    database.save(tmp_path / "c", storage_format=storage)
    with pytest.raises(InputError, match=r"the tables test, train, voice .* `corpus\.labels`"):
        corpus_of(tmp_path, path="c")
    assert list(corpus_of(tmp_path, path="c", labels="t*").labels.label) == ["anger", "calm"]


def test_a_second_corpus_is_the_test_split_and_shared_names_must_be_explained(tmp_path):
    both = demo_manifest(speakers=8).drop(columns="split")
    first, second = both[both.speaker <= "s04"], both[both.speaker > "s04"]
    second.assign(id=list(first.id), speaker=list(first.speaker), label=second.label.str.lower()).to_csv(
        tmp_path / "b.csv"
    )
    with pytest.raises(InputError, match="both corpora have the speakers s01, s02"):
        read_corpus(load_study([write_study(tmp_path, first, test_corpus={"path": "b.csv"})]))
    corpus = read_corpus(load_study([write_study(tmp_path, first, test_corpus={"path": "b.csv", "namesakes": True})]))
    assert corpus.labels.groupby("test").speaker.nunique().to_dict() == {False: 4, True: 4}
    assert corpus.labels.id.is_unique
    assert corpus.labels.label.nunique() == 2


def test_folds_can_keep_another_column_whole(tmp_path):
    manifest = demo_manifest(speakers=7)
    corpus = corpus_of(tmp_path, manifest.assign(Session=manifest.speaker.str[1:].astype(int).add(1) // 2))
    folds = assign_folds(corpus.labels, corpus.details, FoldSettings(10, 2, "session"), 0)
    held_out = folds[(folds.inner == -1) & (folds.fold != "all")].merge(corpus.labels)
    assert sorted(map(sorted, held_out.groupby("fold").speaker.unique())) == [
        ["s01", "s02"],
        ["s03", "s04"],
        ["s05", "s06"],
    ]


@pytest.mark.parametrize("spelling", ["ANNA B", "anna  b", "anna\u00a0b"])
def test_a_speaker_in_both_corpora_is_noticed_in_any_spelling(tmp_path, spelling):
    manifest = demo_manifest(speakers=6).drop(columns="split")
    manifest[manifest.speaker == "s06"].assign(speaker=spelling).to_csv(tmp_path / "b.csv")
    first = manifest[manifest.speaker < "s06"].replace({"speaker": {"s01": "anna b"}})
    with pytest.raises(InputError, match="both corpora have the speakers"):
        read_corpus(load_study([write_study(tmp_path, first, test_corpus={"path": "b.csv"})]))
