import av
import numpy as np
import pytest
import soundfile
import soxr
from support import DEMO

from emofuse.audio import Clip, as_mono, read_clip
from emofuse.audio_files import UnreadableError
from emofuse.corpus.index import index_audio

SPEECH = np.concatenate(
    [soundfile.read(DEMO / f"corpus/s01/s01-0{number}.ogg", dtype="float32")[0] for number in range(1, 5)]
)
FORMATS = [("wav", kind) for kind in ("PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "ULAW", "ALAW")]
FORMATS += [("flac", None), ("ogg", None), ("mp3", None), ("m4a", None), ("mp4", None)]


def write(path, channels, rate, subtype=None):
    if path.suffix not in (".m4a", ".mp4"):
        return soundfile.write(path, channels, rate, subtype)
    with av.open(path, "w", options={"movflags": "faststart"}) as container:
        stream = container.add_stream("aac", rate, layout="stereo")
        frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(channels.T), "fltp", "stereo")
        frame.sample_rate, frame.pts = rate, 0
        for packet in [*stream.encode(frame), *stream.encode(None)]:
            container.mux(packet)


@pytest.mark.parametrize(("suffix", "subtype"), FORMATS)
def test_a_stretch_of_one_channel_is_read_from_the_right_place(tmp_path, suffix, subtype):
    path = tmp_path / f"call.{suffix}"
    write(path, 4 * np.column_stack([SPEECH[::-1], SPEECH]).clip(-0.24, 0.24), 16000, subtype)
    samples, rate = read_clip(Clip("", str(path), start=3.5, end=5.0, channel=2))
    assert (len(samples), rate) == (24000, 16000)
    assert np.corrcoef(samples, SPEECH[56000:80000])[0, 1] > 0.95
    assert index_audio({str(path): True}, None)[str(path)].frames == pytest.approx(len(SPEECH), abs=1100)


@pytest.mark.parametrize("suffix", ["wav", "flac", "ogg", "mp3", "m4a"])
def test_half_a_file_is_never_taken_for_a_whole_one(tmp_path, suffix):
    path = tmp_path / f"cut.{suffix}"
    write(path, np.column_stack([SPEECH, SPEECH]), 16000)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert isinstance(index_audio({str(path): True}, None)[str(path)], UnreadableError)


@pytest.mark.parametrize(
    ("through", "stored", "wideband"),
    [(16000, 16000, True), (16000, 48000, True), (8000, 8000, False), (8000, 16000, False)],
)
def test_telephone_speech_is_known_by_its_content(tmp_path, through, stored, wideband):
    path = str(tmp_path / "a.wav")
    soundfile.write(path, soxr.resample(soxr.resample(SPEECH, 16000, through), through, stored), stored)
    assert index_audio({path: True}, None)[path].wideband == wideband


def test_arrays_of_any_type_and_layout_give_the_same_samples():
    pcm = np.round(SPEECH * 32768).astype(np.int16)
    for form in (pcm, pcm.astype(np.int32) << 16, np.stack([SPEECH] * 2), np.stack([SPEECH] * 6).T):
        np.testing.assert_allclose(as_mono(form), SPEECH, atol=2e-5)
    with pytest.raises(ValueError, match="NaN"):
        as_mono(np.array([0, np.inf]))
