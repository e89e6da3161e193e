"""The extra `neural`, with the smallest public models."""

import os
import select
import shutil
import subprocess
import sys

import numpy as np
import pytest
import soundfile
from support import (
    assert_agrees,
    demo_manifest,
    emofuse,
    needs_neural,
    normalise,
    slow,
    table,
    tiny_encoder,
    write_study,
)

from emofuse import load_model
from emofuse.audio.clips import Clip, Utterance
from emofuse.recognisers.whisper.tokens import word_places
from emofuse.runtime import hub
from emofuse.runtime.errors import InputError
from emofuse.runtime.hub import MODULE_FILES, locate_model
from emofuse.systems.embedding.extractor import SPEECH_ENCODERS

WHISPER, SENTENCES = "openai/whisper-tiny", "sentence-transformers/all-MiniLM-L6-v2"
MANIFEST = demo_manifest(speakers=5, each=36).groupby(["speaker", "label"]).head(2).reset_index(drop=True)
SPEECH = soundfile.read(MANIFEST.path[0], dtype="float32")[0]


def transcribed(transcriber, samples):
    return transcriber.decode([Utterance(Clip("", ""), samples, 16000)])[0]


def test_jobs_take_a_gpu_each_and_the_next_waits(tmp_path):
    claim = "from emofuse.runtime.gpus import claim_gpu; print(claim_gpu(['a', 'b']), flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    command, environment = [sys.executable, "-c", claim], os.environ | {"XDG_CACHE_HOME": str(tmp_path)}
    jobs = [subprocess.Popen(command, env=environment, **pipes) for _ in range(2)]
    places = [job.stdout.readline() for job in jobs]
    assert sorted(places) == ["0\n", "1\n"]
    third = subprocess.Popen(command, env=environment, **pipes)
    assert not select.select([third.stdout], [], [], 2)[0]
    jobs[1].communicate("\n")
    assert third.communicate("\n")[0] == places[1]
    jobs[0].communicate("\n")


def test_a_missing_extra_is_explained(monkeypatch):
    monkeypatch.setattr(hub, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install '\.\[neural\]'"):
        locate_model(WHISPER, None)


@needs_neural
def test_a_model_of_the_wrong_kind_is_refused():
    with pytest.raises(InputError, match="is a bert model"):
        locate_model(SENTENCES, SPEECH_ENCODERS)


@needs_neural
def test_on_a_full_window_the_unpadded_encoder_is_transformers_own():
    from emofuse.systems.embedding.encoders import SpeechEncoder

    encoder, samples = SpeechEncoder(locate_model(WHISPER, None), "wide", exact=True), np.resize(SPEECH, 30 * 16000)
    inputs = encoder.extractor(samples, sampling_rate=16000, return_tensors="pt").input_features.to(hub.device())
    expected = [
        state[0].detach().cpu().numpy()
        for state in encoder.model.encoder(inputs, output_hidden_states=True).hidden_states
    ]
    np.testing.assert_allclose(
        [each.cpu().numpy() for each in encoder.hidden_states([samples])], expected, atol=1e-3, rtol=1e-3
    )


@needs_neural
@pytest.mark.parametrize("kind", ["whisper", "wav2vec2"])
def test_packing_and_lower_precision_barely_move_an_embedding(tmp_path, kind):
    from emofuse.systems.embedding.encoders import SpeechEncoder

    tiny_encoder(tmp_path)
    folder = locate_model(WHISPER, None) if kind == "whisper" else tmp_path
    clips = [(soundfile.read(path)[0][: 20_000 + 157 * number], 16000) for number, path in enumerate(MANIFEST.path)]
    exact, fast = SpeechEncoder(folder, "wide", exact=True), SpeechEncoder(folder, "wide")
    alone = np.array([exact.embed(*clip) for clip in clips])
    np.testing.assert_allclose(list(exact.embed_all(clips)), alone, atol=1e-4)
    shallow = SpeechEncoder(folder, "wide", exact=True, last_layer=1)
    np.testing.assert_allclose(list(shallow.embed_all(clips)), alone[:, :2], atol=1e-4)
    assert np.std(list(fast.embed_all(clips)) - alone) < 0.05 * np.std(alone - alone.mean(axis=0))


@needs_neural
def test_pauses_around_an_utterance_barely_move_its_embedding_and_any_length_works():
    from emofuse.systems.embedding.encoders import SpeechEncoder

    encoder = SpeechEncoder(locate_model(WHISPER, None), "wide")
    pause = np.resize(SPEECH[:1400], 32000)
    plain, other = encoder.embed(SPEECH, 16000), encoder.embed(*soundfile.read(MANIFEST.path[1]))
    assert (
        np.linalg.norm(encoder.embed(np.concatenate([pause, SPEECH, pause]), 16000) - plain)
        < np.linalg.norm(other - plain) / 2
    )
    for samples in (np.zeros(0), np.zeros(16000), SPEECH[:10], np.resize(SPEECH, 31 * 16000)):
        assert np.isfinite(encoder.embed(samples, 16000)).all()


@needs_neural
def test_a_sentences_embedding_does_not_depend_on_its_batch():
    from emofuse.systems.words.sentence_encoder import SentenceEncoder

    folder, texts = (
        locate_model(SENTENCES, None, MODULE_FILES),
        ["go left", "", "no no go back to the door", "sit down"],
    )
    exact, fast = SentenceEncoder(folder, exact=True), SentenceEncoder(folder)
    alone = [exact.embed([text])[0] for text in texts]
    np.testing.assert_allclose(exact.embed(texts), alone, atol=1e-5)
    np.testing.assert_allclose(fast.embed(texts), alone, atol=3e-3)


@needs_neural
def test_whisper_gives_timed_words_and_none_for_silence_or_noise():
    from emofuse.recognisers.whisper.transcriber import Transcriber

    decoder = Transcriber(locate_model(WHISPER, None), "en")
    heard = transcribed(decoder, np.pad(SPEECH, (32000, 0)))
    assert (
        len(
            set(normalise(" ".join(heard.words)).split())
            & set(MANIFEST.transcript[0].lower().replace(",", "").rstrip(".").split())
        )
        >= 2
    )
    assert 0 < min(heard.confidences) < 1
    assert heard.ends == sorted(heard.ends)
    assert 2 < heard.ends[0] < heard.ends[-1] <= 2 + len(SPEECH) / 16000 + 0.01
    for samples in (np.zeros(48000), np.random.default_rng(0).normal(0, 0.05, 48000)):
        nothing = transcribed(decoder, samples)
        assert (nothing.words, bool(nothing.note)) == ([], True)


@needs_neural
@pytest.mark.parametrize("language", ["en", None])
def test_whispers_words_do_not_depend_on_the_batch(language):
    from emofuse.recognisers.whisper.transcriber import Transcriber

    transcriber = Transcriber(locate_model(WHISPER, None), language)
    clips = [soundfile.read(path, dtype="float32")[0] for path in MANIFEST.path[:6]]
    clips += [np.concatenate(clips), np.zeros(800, np.float32), SPEECH[5000:7500]]
    together = transcriber.decode(Utterance(Clip("", ""), clip, 16000) for clip in clips)
    for clip, found in zip(clips, together, strict=True):
        alone = transcribed(transcriber, clip)
        assert (found.words, found.note) == (alone.words, alone.note)
        assert found.confidences + found.ends == pytest.approx(alone.confidences + alone.ends, abs=1e-3)
    assert all(each.words for each in together[:7])


@needs_neural
@slow
def test_a_study_with_every_neural_part_and_its_saved_model(tmp_path):
    tiny_encoder(tmp_path / "untrained")
    settings = {
        "embeddings": [WHISPER, "untrained"],
        "recognisers": {"whisper": {"whisper": WHISPER}},
        "language": "en",
    }
    words = {"classifiers": ["dmnb"], "encoder": SENTENCES}
    study = write_study(tmp_path, MANIFEST, **settings, words=words, folds={"count": 2, "inner": 2})
    wanted = ("model", "tables/predictions.csv", "tables/sweep.csv")
    emofuse("run", study, *(f"results/small/{name}" for name in wanted), cwd=tmp_path)

    results = tmp_path / "results/small"
    assert {"embedding-whisper-tiny", "embedding-untrained", "stacked"} < set(table(results, "scores").system)
    assert table(results, "sweep").query("recogniser == 'whisper' and classifier == 'encoder'").wa.min() > 60
    found = load_model(results / "model").predict(MANIFEST.path[MANIFEST.split == "test"])
    assert_agrees(found, table(results, "predictions").query("system == 'final' and split == 'test'"))


@needs_neural
def test_half_precision_whisper_without_alignment_heads_decodes_and_splits_chinese(tmp_path):
    import transformers

    from emofuse.recognisers.whisper.transcriber import Transcriber

    source = locate_model(WHISPER, None)
    model = transformers.WhisperForConditionalGeneration.from_pretrained(source).half()
    del model.generation_config.alignment_heads
    model.save_pretrained(tmp_path)
    transformers.WhisperProcessor.from_pretrained(source).save_pretrained(tmp_path)
    decoder = Transcriber(tmp_path, "en")
    heard = transcribed(decoder, SPEECH)
    assert heard.words == transcribed(Transcriber(source, "en"), SPEECH).words
    assert heard.ends == sorted(heard.ends)
    for text, words in (("我很愤怒。", "我很 愤 怒"), (" It is 3.5, U.S.A.", "It is 3.5 U.S.A")):
        tokens = decoder.tokenizer.encode(text, add_special_tokens=False)
        found = [
            decoder.tokenizer.decode([tokens[at] for at in word]) for word in word_places(tokens, decoder.tokenizer)
        ]
        assert [word.strip() for word in found] == words.split()


@needs_neural
def test_pickled_weights_are_read_as_plain_tensors_and_never_as_code(tmp_path, downloads_apart):
    import torch
    from safetensors.torch import load_file

    (folder := tmp_path / "model").mkdir()
    (folder / "config.json").write_text('{"model_type": "wavlm"}')
    torch.save({"weight": torch.arange(3.0)}, folder / "pytorch_model.bin")
    converted = locate_model(str(folder), SPEECH_ENCODERS)
    assert {path.name for path in converted.iterdir()} == {"config.json", "model.safetensors"}
    assert load_file(converted / "model.safetensors")["weight"].tolist() == [0, 1, 2]
    torch.save({"weight": InputError("any object")}, folder / "pytorch_model.bin")
    with pytest.raises(InputError, match="more than plain tensors"):
        locate_model(str(folder), None)


@needs_neural
def test_a_revision_can_be_named():
    folder = locate_model(WHISPER, None)
    assert locate_model(f"{WHISPER}@{folder.name}", None) == folder


@needs_neural
def test_a_sentence_encoders_own_pooling_and_prompt_are_used(tmp_path):
    import transformers

    from emofuse.systems.words.sentence_encoder import SentenceEncoder

    folder = shutil.copytree(locate_model(SENTENCES, None, MODULE_FILES), tmp_path / "model")
    (folder / "1_Pooling/config.json").write_text('{"word_embedding_dimension": 384, "pooling_mode": "cls"}')
    (folder / "config_sentence_transformers.json").write_text('{"prompts": {"a": "say: "}, "default_prompt_name": "a"}')
    tokenizer, model = (
        transformers.AutoTokenizer.from_pretrained(folder),
        transformers.AutoModel.from_pretrained(folder),
    )
    prompted, plain = (
        model(**tokenizer(text, return_tensors="pt"))[0][0].detach().numpy() for text in ("say: no", "no")
    )
    np.testing.assert_allclose(
        SentenceEncoder(folder, exact=True).embed(["no"])[0], prompted[0] / np.linalg.norm(prompted[0]), atol=1e-5
    )
    np.testing.assert_allclose(
        SentenceEncoder(folder, "mean", "", exact=True).embed(["no"])[0], plain.mean(axis=0), atol=1e-5
    )

    sizes = {"d_model": 8, "d_kv": 4, "d_ff": 8, "num_layers": 1, "num_heads": 2, "vocab_size": len(tokenizer)}
    transformers.T5Model(transformers.T5Config(**sizes)).save_pretrained(tmp_path / "t5")
    tokenizer.save_pretrained(tmp_path / "t5")
    assert SentenceEncoder(tmp_path / "t5").embed(["no", "go left"]).shape == (2, 8)
