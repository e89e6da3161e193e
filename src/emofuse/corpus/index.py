"""What is known of each audio file. A file is read again only when it has changed."""

import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import soundfile

from emofuse.audio import LONGEST_UTTERANCE_SECONDS, LOWEST_RATE, WIDEBAND_RATE
from emofuse.digests import code_digest, file_digest, file_stamp
from emofuse.jobs import progress

BLOCK_FRAMES = 2**20
SPECTRUM_FRAMES = 512
# Wideband speech is at most about 25 dB weaker in the upper band than in the lower.
LOWER_BAND, UPPER_BAND, TELEPHONE_DROP_DB = (2000, 3400), (4500, 7000), 35
UNKNOWN_WAV_SIZE = 0x7FFF0000  # a WAV written to a pipe claims this much or more


@dataclass(frozen=True)
class Recording:
    stamp: list[int] | None
    digest: str
    rate: int
    frames: int
    channels: int
    wideband: bool


class UnreadableError(Exception):
    """Why a file cannot be used, as the end of a sentence that starts with its name."""


def index_audio(used_whole: dict[str, bool], cache: Path | None) -> dict[str, Recording | UnreadableError]:
    """Index each path. One that is `used_whole` and too long is refused before it is read."""
    version = code_digest(Path(__file__))
    stored = json.loads(cache.read_bytes()).get(version, {}) if cache and cache.exists() else {}
    index: dict[str, Recording | UnreadableError] = {}
    for path in progress(sorted(used_whole), "audio files"):
        try:
            unchanged = path in stored and stored[path]["stamp"] == file_stamp(path)
            index[path] = Recording(**stored[path]) if unchanged else _examine(Path(path), used_whole[path])
        except UnreadableError as error:
            index[path] = error
    if cache:
        readable = {path: asdict(found) for path, found in index.items() if isinstance(found, Recording)}
        draft = cache.with_suffix(".draft")
        draft.write_text(json.dumps({version: readable}))
        draft.replace(cache)
    return index


def too_long(seconds: float) -> str:
    return (
        f"lasts {seconds:.0f} s, and an utterance may last {LONGEST_UTTERANCE_SECONDS} s. "
        "Cut it into turns with the manifest's `start` and `end` columns"
    )


def _examine(path: Path, used_whole: bool) -> Recording:
    stamp = file_stamp(path)
    if stamp is None or not path.is_file():
        raise UnreadableError("is not there")
    try:
        with soundfile.SoundFile(path) as file:
            _check_header(file, used_whole)
            wideband = _is_wideband(_long_term_spectrum(file), file.samplerate)
            return Recording(stamp, file_digest(path), file.samplerate, file.frames, file.channels, wideband)
    except soundfile.LibsndfileError as error:
        raise UnreadableError(f"cannot be read as audio ({error.error_string.rstrip('.')})") from error


def _check_header(file: soundfile.SoundFile, used_whole: bool) -> None:
    # libsndfile reads a cut-off WAV without complaint, and says so only in its log.
    sizes = re.search(r"^data *: (\d+) \(should be (\d+)\)", file.extra_info, re.MULTILINE)
    if sizes and int(sizes[2]) + 1 < int(sizes[1]) < UNKNOWN_WAV_SIZE:
        raise UnreadableError(f"is truncated: it has {sizes[2]} of its {sizes[1]} bytes of samples")
    if not file.frames:
        raise UnreadableError("is empty")
    if file.samplerate < LOWEST_RATE:
        raise UnreadableError(f"is sampled at {file.samplerate} Hz, under the lowest rate of {LOWEST_RATE} Hz")
    if used_whole and file.frames > LONGEST_UTTERANCE_SECONDS * file.samplerate:
        raise UnreadableError(too_long(file.frames / file.samplerate))


def _long_term_spectrum(file: soundfile.SoundFile) -> np.ndarray:
    """Reading every sample is also what finds a damaged file."""
    power, frames = np.zeros(SPECTRUM_FRAMES // 2 + 1), 0
    window = np.hanning(SPECTRUM_FRAMES).astype(np.float32)
    while len(block := file.read(BLOCK_FRAMES, dtype="float32", always_2d=True)):
        if not np.isfinite(block).all():
            raise UnreadableError("holds samples that are NaN or infinite")
        frames += len(block)
        pieces = block[: len(block) // SPECTRUM_FRAMES * SPECTRUM_FRAMES].T.reshape(-1, SPECTRUM_FRAMES)
        power += np.square(np.abs(np.fft.rfft(pieces * window))).sum(axis=0)
    if frames < file.frames and file.format != "MP3":  # an MP3's length is often an estimate
        raise UnreadableError("is truncated")
    return power


def _is_wideband(power: np.ndarray, rate: int) -> bool:
    """By the content, since telephone speech is often stored at a higher rate."""
    if rate < WIDEBAND_RATE:
        return False
    hertz = np.fft.rfftfreq(SPECTRUM_FRAMES, 1 / rate)
    lower, upper = (power[(low <= hertz) & (hertz <= high)].mean() for low, high in (LOWER_BAND, UPPER_BAND))
    return bool(upper >= lower * 10 ** (-TELEPHONE_DROP_DB / 10))
