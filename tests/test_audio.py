"""Audio is what it decodes to. libsndfile is the independent reader."""

import numpy as np
import pytest
import soundfile
import soxr
from support import DEMO, write_audio

from emofuse.audio.channels import mix_down
from emofuse.audio.clips import Clip, read_clips
from emofuse.audio.files import UnreadableError, open_audio
from emofuse.audio.samples import as_mono

SPEECH = np.concatenate(
    [soundfile.read(DEMO / f"corpus/s01/s01-0{number}.ogg", dtype="float32")[0] for number in range(1, 5)]
)
SECONDS = len(SPEECH) / 16000
LOSSLESS = [("wav", kind) for kind in ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE", "ULAW", "ALAW")]
LOSSLESS += [(suffix, None) for suffix in ("flac", "aiff", "au", "nist", "caf", "w64", "rf64")]
LOSSY = [("ogg", None), ("ogg", "OPUS"), ("mp3", None), ("m4a", None), ("wav", "IMA_ADPCM")]


def whole(path):
    with open_audio(path) as file:
        return np.hstack(list(file.blocks())), file.rate


@pytest.mark.parametrize(("suffix", "subtype"), [*LOSSLESS, ("ogg", None)])
def test_the_samples_are_libsndfiles(tmp_path, suffix, subtype):
    write_audio(path := tmp_path / f"a.{suffix}", np.column_stack([SPEECH[::-1], SPEECH]), 16000, subtype)
    np.testing.assert_allclose(whole(path)[0].T, soundfile.read(path)[0], atol=1e-6)


@pytest.mark.parametrize(("suffix", "subtype"), LOSSLESS + LOSSY)
def test_stretches_in_any_order_are_read_from_the_right_place(tmp_path, suffix, subtype):
    path, call = tmp_path / f"call.{suffix}", np.tile(4 * SPEECH.clip(-0.24, 0.24), 7)
    write_audio(path, np.column_stack([call[::-1], call]), 16000, subtype)
    spans = [(50, 51.5), (3.5, 5), (4, 4.5), (4.25, 7)]
    for (start, end), (samples, rate) in zip(
        spans, read_clips([Clip("", path, *span, 2) for span in spans]), strict=True
    ):
        expected = call[round(16000 * start) : round(16000 * end)]
        assert np.corrcoef(soxr.resample(samples, rate, 16000), expected)[0, 1] > 0.93


@pytest.mark.parametrize(("suffix", "subtype"), [*LOSSLESS[1:2], *LOSSLESS[8:], *LOSSY])
@pytest.mark.parametrize("share", [0.5, 0.9])
def test_a_part_of_a_file_is_never_taken_for_the_whole(tmp_path, suffix, subtype, share):
    write_audio(path := tmp_path / f"cut.{suffix}", np.column_stack([SPEECH, SPEECH]), 16000, subtype)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(UnreadableError):
        whole(path)


@pytest.mark.parametrize("suffix", ["flac", "ogg"])
def test_damage_in_the_middle_is_found(tmp_path, suffix):
    write_audio(path := tmp_path / f"a.{suffix}", SPEECH, 16000)
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 0xFF
    path.write_bytes(content)
    with pytest.raises(UnreadableError):
        whole(path)


def with_data_size(path, size, subtype=None):
    write_audio(path, SPEECH, 16000, subtype)
    content = path.read_bytes()
    path.write_bytes(content[:40] + size.to_bytes(4, "little") + content[44:])


def with_a_tag_at_the_end(path):
    write_audio(path, SPEECH, 16000)
    path.write_bytes(path.read_bytes() + b"LIST" + (4004).to_bytes(4, "little") + b"INFO" + bytes(4000))


def without_end_flag(path):
    """As Android writes Ogg. Here the last page, which has the flag, is left off a longer recording."""
    soundfile.write(path, np.tile(SPEECH, 2), 16000, format="OGG")
    path.write_bytes(path.read_bytes().rpartition(b"OggS")[0])
    return soundfile.info(path).duration


def joined_mp3s(path):
    halves = []
    for half, rate in zip(np.array_split(SPEECH, 2), (16000, 44100), strict=True):
        write_audio(path, soxr.resample(half, 16000, rate), rate, codec="mp3", container="mp3", write_xing="0")
        halves.append(path.read_bytes())
    path.write_bytes(b"".join(halves))


def variable_rate_mp3(path):
    """Its silent start makes a guess from the bit rate far too long."""
    soundfile.write(path, np.pad(SPEECH, (32000, 0)), 16000, format="MP3")
    content = path.read_bytes()
    path.write_bytes(content[content.index(content[:2], 4) :])  # without the frame that states the length
    return SECONDS + 2


AS_RECORDERS_WRITE = {
    "size zero": lambda path: with_data_size(path, 0),
    "size unknown": lambda path: with_data_size(path, 2**32 - 1),
    "size of the first second": lambda path: with_data_size(path, 32000),
    "size of the first second, in 24 bits": lambda path: with_data_size(path, 48000, "PCM_24"),
    "tag at the end": with_a_tag_at_the_end,
    "gsm": lambda path: write_audio(path, soxr.resample(SPEECH, 16000, 8000), 8000, "GSM610"),
    "a browser's webm": lambda path: write_audio(path, SPEECH, 16000, codec="libopus", container="webm", live="1"),
    "bare aac": lambda path: write_audio(path, SPEECH, 16000, codec="aac", container="adts"),
    "no end flag": without_end_flag,
    "joined mp3s": joined_mp3s,
    "mp3 without its length": variable_rate_mp3,
}


@pytest.mark.parametrize("kind", AS_RECORDERS_WRITE)
def test_a_file_is_read_whole_whatever_its_suffix_or_header_says(tmp_path, kind):
    seconds = AS_RECORDERS_WRITE[kind](tmp_path / "a.wav") or SECONDS
    samples, rate = whole(tmp_path / "a.wav")
    assert samples.shape[1] / rate == pytest.approx(seconds, abs=0.01 if "size" in kind or "tag" in kind else 0.25)


def test_a_playlist_is_not_followed(tmp_path):
    write_audio(tmp_path / "secret.wav", SPEECH, 16000)
    (tmp_path / "list.wav").write_text("ffconcat version 1.0\nfile secret.wav\n")
    with pytest.raises(UnreadableError, match="cannot be read as audio"):
        whole(tmp_path / "list.wav")


@pytest.mark.parametrize(
    "gains", [(1, 1), (1, -1), (0, 1), (0.3, 1), (0, 0, 1, 0, 0, 0), (0.2, -0.2, 1, 0, 0, 0, 0, 0)]
)
def test_no_channel_weakens_the_speech(tmp_path, gains):
    hiss = np.random.default_rng(0).normal(0, 1e-5, (len(SPEECH), len(gains)))
    write_audio(tmp_path / "a.flac", np.outer(SPEECH, gains) + hiss, 16000, "PCM_24")
    ((samples, _),) = read_clips([Clip("", tmp_path / "a.flac")])
    np.testing.assert_allclose(samples, SPEECH, atol=2e-4)


def test_two_people_on_two_channels_both_keep_their_level():
    turns = np.stack([np.pad(SPEECH, (0, len(SPEECH))), np.pad(SPEECH / 2, (len(SPEECH), 0))])
    np.testing.assert_allclose(np.abs(mix_down(turns)), np.abs(turns).sum(axis=0), rtol=1e-3)


def test_arrays_of_any_type_and_layout_give_the_same_samples():
    pcm = np.round(SPEECH * 32768).astype(np.int16)
    for form in (pcm, pcm.astype(np.int32) << 16, np.stack([SPEECH, -SPEECH]), np.stack([SPEECH] * 6).T):
        np.testing.assert_allclose(as_mono(form), SPEECH, atol=2e-5)
    with pytest.raises(ValueError, match="NaN"):
        as_mono(np.array([0, np.inf]))
