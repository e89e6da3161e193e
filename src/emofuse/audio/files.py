"""Audio files, which FFmpeg decodes. What a file holds decides how it is read, never its name."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import av
import numpy as np
import soxr
from av.audio.frame import format_dtypes

from emofuse.audio import headers
from emofuse.audio.channels import mix_down
from emofuse.audio.samples import LOWEST_RATE, as_floats

# FFmpeg also reads playlists, which would lead it to other files or hosts.
CONTAINERS = "aac,ac3,aiff,amr,ape,asf,au,avi,caf,eac3,flac,flv,gsm,ircam,matroska,mov,mp3,mpeg,mpegts,nistsphere"
CONTAINERS += ",ogg,voc,w64,wav,wv"
# Looking for a compressed stream hidden in a WAV's samples would take ten times as long as decoding them.
OPTIONS = {"format_whitelist": CONTAINERS, "protocol_whitelist": "file", "max_probe_packets": "1"}
# A file with such a name is meant to be audio, so it is a fault if it is not.
AUDIO_SUFFIXES = frozenset(
    ".3gp .aac .aif .aifc .aiff .amr .au .caf .flac .gsm .m4a .mka .mkv .mov .mp3 .mp4 .oga .ogg .opus .sph .w64 .wav"  # noqa: SIM905
    " .wave .webm .wma".split()
)
BLOCK_FRAMES = 2**18
SEEK_PAST_SECONDS = 20
WARM_UP_SECONDS = 0.5  # a lossy decoder needs the frames before the first one that is wanted
MOST_BAD_PACKETS = 2  # a tag in the midst of an MP3 comes as a packet that does not decode

Span = tuple[int, int]  # the first frame, and one past the last


class UnreadableError(Exception):
    """Why a file cannot be used, as the end of a sentence that starts with its name."""


class NotAudioError(UnreadableError):
    """The file is in no format that holds sound."""


@contextmanager
def open_audio(path: str | Path) -> Iterator["AudioFile"]:
    path = Path(path)
    if not path.is_file():
        raise UnreadableError("cannot be opened as a file" if path.exists() else "is not there")
    with ExitStack() as opened:
        try:
            stream = opened.enter_context(path.open("rb"))
        except PermissionError as error:
            raise UnreadableError("may not be read") from error
        kind = headers.plain_container(stream)
        wav = headers.wav_header(stream) if kind == "wav" else None
        if wav and wav.cut_off:
            raise UnreadableError(f"is truncated: it has {wav.found} of its {wav.stated} bytes of samples")
        if wav and wav.is_16_bit_pcm:
            yield _PcmFile(stream, wav)
            return
        options = OPTIONS | ({"ignore_length": "1"} if wav and wav.understated else {})
        try:
            container = av.open(f"file:{path.absolute()}", "r", kind, None, options, metadata_errors="ignore")
        except av.FFmpegError as error:
            raise NotAudioError(f"cannot be read as audio ({error.strerror})") from error
        try:
            yield _EncodedFile(path, opened.enter_context(container))
        except av.FFmpegError as error:
            raise UnreadableError(f"is damaged or truncated ({error.strerror})") from error


class AudioFile(ABC):
    """One pass over a file's first sound track. Samples are floats, with a row for each channel."""

    def __init__(self, rate: int, channels: int, format: str) -> None:
        if rate < LOWEST_RATE:
            raise UnreadableError(f"is sampled at {rate} Hz, under the lowest rate of {LOWEST_RATE} Hz")
        self.rate, self.channels, self.format = rate, channels, format
        self.position = 0  # of the next block
        self._decoded = self._decode_from(0)

    @abstractmethod
    def _decode_from(self, first: int) -> Iterator[np.ndarray]:
        """Blocks from `first` or before it, each of which moves `position` on."""

    def _is_cut_off(self) -> bool:
        return False

    def blocks(self) -> Iterator[np.ndarray]:
        """The rest of the file. Decoding all of it is what finds one that is damaged."""
        yield from self._decoded
        if not self.position:
            raise UnreadableError("is empty")
        if self._is_cut_off():
            raise UnreadableError("is truncated")

    def stretches(self, spans: Iterable[Span], may_seek: bool = True) -> Iterator[np.ndarray]:
        """The samples of each span, as far as the file goes. The spans are in order of their start."""
        held = np.empty((self.channels, 0), np.float32)  # up to `position`
        for first, stop in spans:
            if may_seek and first - self.position > SEEK_PAST_SECONDS * self.rate:
                self._decoded = self._decode_from(first)
            parts = [self._from(first, held)]
            while self.position < stop and (block := next(self._decoded, None)) is not None:
                parts.append(self._from(first, block))
            parts = [part for part in parts if part.size] or parts[:1]
            held = np.hstack(parts) if len(parts) > 1 else parts[0]
            yield held[:, : stop - first]

    def _from(self, first: int, latest: np.ndarray) -> np.ndarray:
        """The part of the latest samples that lies from `first` on."""
        wanted = min(max(self.position - first, 0), latest.shape[1])
        return latest[:, latest.shape[1] - wanted :] if wanted else np.empty((self.channels, 0), np.float32)


class _PcmFile(AudioFile):
    """The commonest WAV has nothing to decode, and starting FFmpeg would take longer than reading it."""

    def __init__(self, stream: BinaryIO, wav: headers.WavHeader) -> None:
        self._stream, self._wav = stream, wav
        super().__init__(wav.rate, wav.channels, "wav pcm_s16le")

    def _decode_from(self, first: int) -> Iterator[np.ndarray]:
        width = 2 * self.channels
        length = self._wav.size // width
        self.position = min(first, length)
        self._stream.seek(self._wav.offset + self.position * width)
        while count := min(BLOCK_FRAMES, length - self.position):
            self.position += count
            yield as_floats(np.frombuffer(self._stream.read(count * width), "<i2").reshape(count, -1).T)


class _EncodedFile(AudioFile):
    def __init__(self, path: Path, container: Any) -> None:
        if not container.streams.audio:
            raise NotAudioError("has no sound track")
        self._path, self._container, self._stream = path, container, container.streams.audio[0]
        codec, kind = self._stream.codec_context, container.format.name.partition(",")[0]
        if codec is None or not codec.sample_rate:
            raise NotAudioError("cannot be read as audio (its codec is unknown)")
        codec.thread_count = 1
        if codec.name == "flac":
            codec.options = {"err_detect": "crccheck+explode"}
        # Elsewhere, time stamps after a seek are rounded or guessed.
        self._seeks_exactly = kind in ("flac", "mov") or (kind == "wav" and codec.name.startswith("pcm_"))
        super().__init__(codec.sample_rate, codec.layout.nb_channels, f"{kind} {codec.codec.canonical_name}")

    def _is_cut_off(self) -> bool:
        return headers.is_cut_off(self._path, self._container, self.position / self.rate)

    def _decode_from(self, first: int) -> Iterator[np.ndarray]:
        if not first:
            return self._in_blocks(self._frames())
        if not self._seeks_exactly:
            return self._decoded
        origin, tick = self._stream.start_time or 0, self._stream.time_base
        self._container.seek(origin + int((first / self.rate - WARM_UP_SECONDS) / tick), stream=self._stream)
        if not (opening := next(frames := self._frames(), None)):
            return iter(())
        self.position = round((opening.pts - origin) * tick * self.rate)
        return self._in_blocks(chain([opening], frames))

    def _in_blocks(self, frames: Iterable[Any]) -> Iterator[np.ndarray]:
        waiting = av.AudioFifo()
        for frame in frames:
            frame.pts = None
            try:
                waiting.write(frame)
            except ValueError:  # files that were joined end to end may differ in rate or channels
                yield self._block(waiting.read())
                (waiting := av.AudioFifo()).write(frame)
            if waiting.samples >= BLOCK_FRAMES:
                yield self._block(waiting.read())
        if waiting.samples_written > waiting.samples_read:
            yield self._block(waiting.read())

    def _frames(self) -> Iterator[Any]:
        for _ in range(MOST_BAD_PACKETS):
            with suppress(av.InvalidDataError):
                yield from self._container.decode(self._stream)
                return
        yield from self._container.decode(self._stream)

    def _block(self, frame: Any) -> np.ndarray:
        if frame is None:
            return np.empty((self.channels, 0), np.float32)
        kind, planar = np.dtype(format_dtypes[frame.format.name]), frame.format.is_planar
        count = frame.samples * (1 if planar else frame.layout.nb_channels)
        planes = [np.frombuffer(plane, kind, count) for plane in frame.planes]
        block = as_floats(np.stack(planes) if len(planes) > 1 else planes[0].reshape(frame.samples, -1).T)
        if kind.kind == "f" and not np.isfinite(block).all():
            raise UnreadableError("holds samples that are NaN or infinite")
        if len(block) != self.channels:
            block = np.tile(mix_down(block), (self.channels, 1))
        if frame.sample_rate != self.rate:
            block = soxr.resample(block.T, frame.sample_rate, self.rate).T
        self.position += block.shape[1]
        return block
