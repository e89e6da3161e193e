"""Audio files behind one interface: libsndfile for most formats, FFmpeg for MP4 and M4A."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import soundfile

FFMPEG_SUFFIXES = (".mp4", ".m4a")
AUDIO_SUFFIXES = (".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".aif", ".aiff", ".au", ".sph", *FFMPEG_SUFFIXES)
BLOCK_FRAMES = 2**18
UNKNOWN_WAV_SIZE = 0x7FFF0000  # a WAV written to a pipe claims this much or more
WARM_UP_SECONDS = 0.5  # a lossy decoder needs the frames before the first one that is wanted


class UnreadableError(Exception):
    """Why a file cannot be used, as the end of a sentence that starts with its name."""


class AudioFile(Protocol):
    rate: int
    frames: int  # as the header has it
    channels: int
    exact_length: bool

    def blocks(self, first: int = 0, stop: int | None = None) -> Iterator[np.ndarray]:
        """Floats, with a column for each channel."""


@contextmanager
def open_audio(path: str | Path) -> Iterator[AudioFile]:
    if not Path(path).is_file():
        raise UnreadableError("is not there")
    if Path(path).suffix.lower() in FFMPEG_SUFFIXES:
        import av  # slow to import, and seldom needed

        try:
            # Held to its one format, since FFmpeg would otherwise follow a playlist to other files or hosts.
            with av.open(str(Path(path).absolute()), format="mp4") as container:
                yield _Mp4File(container)
        except av.FFmpegError as error:
            raise UnreadableError(f"cannot be read as MP4 ({error.strerror})") from error
        return
    try:
        with soundfile.SoundFile(path) as file:
            yield _SoundFile(file)
    except soundfile.LibsndfileError as error:
        raise UnreadableError(f"cannot be read as audio ({error.error_string.rstrip('.')})") from error
    except TypeError as error:  # soundfile asks for the layout of a file that ends in .raw
        raise UnreadableError("has no header that gives its rate and sample format") from error


def checked_blocks(file: AudioFile) -> Iterator[np.ndarray]:
    """All of a file. Reading every sample is what finds one that is damaged."""
    frames = 0
    for block in file.blocks():
        if not np.isfinite(block).all():
            raise UnreadableError("holds samples that are NaN or infinite")
        frames += len(block)
        yield block
    if not frames:
        raise UnreadableError("is empty")
    if frames < file.frames - (0 if file.exact_length else max(file.rate // 4, file.frames // 50)):
        raise UnreadableError("is truncated")


class _SoundFile:
    def __init__(self, file: soundfile.SoundFile) -> None:
        # libsndfile reads a cut-off WAV without complaint, and says so only in its log.
        sizes = re.search(r"^data *: (\d+) \(should be (\d+)\)", file.extra_info, re.MULTILINE)
        if sizes and int(sizes[2]) + 1 < int(sizes[1]) < UNKNOWN_WAV_SIZE:
            raise UnreadableError(f"is truncated: it has {sizes[2]} of its {sizes[1]} bytes of samples")
        if file.frames > 2**62 or re.search("ended unexpectedly|lacks an end-of-stream", file.extra_info):
            raise UnreadableError("is truncated")
        self._file, self.rate, self.frames, self.channels = file, file.samplerate, file.frames, file.channels
        self.exact_length = file.format != "MP3"

    def blocks(self, first: int = 0, stop: int | None = None) -> Iterator[np.ndarray]:
        position = first if self.exact_length else max(first - int(WARM_UP_SECONDS * self.rate), 0)
        if position or self._file.tell():
            self._file.seek(position)
        self._file.read(first - position)
        left = (self.frames if stop is None else stop) - first
        while left > 0 and len(block := self._file.read(min(left, BLOCK_FRAMES), "float32", always_2d=True)):
            left -= len(block)
            yield block


class _Mp4File:
    exact_length = False

    def __init__(self, container: Any) -> None:
        if not container.streams.audio:
            raise UnreadableError("has no sound track")
        self._container, self._stream = container, container.streams.audio[0]
        self.rate, self.channels = self._stream.codec_context.rate, self._stream.codec_context.layout.nb_channels
        seconds = (
            self._stream.duration * self._stream.time_base if self._stream.duration else (container.duration or 0) / 1e6
        )
        self.frames = round(seconds * self.rate)

    def blocks(self, first: int = 0, stop: int | None = None) -> Iterator[np.ndarray]:
        import av

        stream, origin = self._stream, self._stream.start_time or 0
        stop = self.frames if stop is None else stop
        if first > WARM_UP_SECONDS * self.rate:
            self._container.seek(origin + int((first / self.rate - WARM_UP_SECONDS) / stream.time_base), stream=stream)
        as_floats, position = av.AudioResampler("fltp"), None
        for frame in self._container.decode(stream):
            if position is None:
                position = round((frame.pts - origin) * stream.time_base * self.rate)
            for block in (converted.to_ndarray().T for converted in as_floats.resample(frame)):
                if len(wanted := block[max(first - position, 0) : max(stop - position, 0)]):
                    yield wanted
                position += len(block)
            if position >= stop:
                return
