"""What a file says of its own length. FFmpeg decodes one that was cut off without complaint."""

import os
import re
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

UNKNOWN_SIZE = 0x7FFF0000  # a WAV that was written to a pipe claims this much or more, or nothing
SIGNATURES = re.compile(rb"(?P<wav>RIFF.{4}WAVE)|(?P<flac>fLaC)|(?P<ogg>OggS)", re.DOTALL)
CHUNK_NAME = re.compile(rb"\0?([A-Za-z_][\w ]{3})(.{4})", re.DOTALL)
# Containers that state their length, and how many seconds a whole file may fall short by a codec's padding.
STATED_LENGTHS = dict.fromkeys(("aiff", "au", "flac", "nistsphere", "wv"), 0.001)
STATED_LENGTHS |= dict.fromkeys(("matroska", "mov", "mp3", "ogg"), 0.25)
LARGEST_OGG_PAGE = 65_307
LARGEST_MP3_FRAME = 2_881


@dataclass(frozen=True)
class WavHeader:
    is_16_bit_pcm: bool
    channels: int
    rate: int
    offset: int  # of the samples, in bytes
    stated: int  # their size
    found: int  # the bytes from there to the end of the file
    chunk_follows: bool

    @property
    def cut_off(self) -> bool:
        return self.found + 1 < self.stated < UNKNOWN_SIZE

    @property
    def understated(self) -> bool:
        """A recorder that is stopped abruptly leaves the size that it last wrote."""
        return self.found > self.stated + 1 and not self.chunk_follows

    @property
    def size(self) -> int:
        return self.found if self.understated else min(self.stated, self.found)


def plain_container(file: BinaryIO) -> str | None:
    """The name of one that its first bytes give away, which spares FFmpeg from trying some hundred others."""
    found = SIGNATURES.match(file.read(12))
    return found.lastgroup if found else None


def wav_header(file: BinaryIO) -> WavHeader | None:
    """Call after `plain_container`, which reads up to the first chunk."""
    layout = None
    while len(head := file.read(8)) == 8:
        (name, size), offset = struct.unpack("<4sI", head), file.tell()
        if name == b"fmt " and len(fields := file.read(16)) == 16:
            coding, channels, rate, bits = struct.unpack("<HHI6xH", fields)
            layout = (coding == 1 and bits == 16 and channels > 0, channels, rate)
        elif name == b"data" and layout:
            found = file.seek(0, os.SEEK_END) - offset
            file.seek(offset + size)
            return WavHeader(*layout, offset, size, found, _starts_chunk(file.read(9), found - size))
        file.seek(offset + size + size % 2)
    return None


def is_cut_off(path: Path, container: Any, decoded_seconds: float) -> bool:
    """False where the format gives no way to tell, as a bare MP3 or AAC stream and a browser's WebM do not."""
    kind, stream = container.format.name.partition(",")[0], container.streams.audio[0]
    if kind == "ogg" and not _ends_with_whole_page(path):
        return True
    if kind in ("wav", "w64", "caf"):
        return path.stat().st_size + 1 < _stated_bytes(path) < 2**62
    if kind not in STATED_LENGTHS or (kind == "mp3" and not _has_frame_count(path)):
        return False
    if stream.duration:
        stated = float(stream.duration * stream.time_base)
    elif kind == "matroska" and len(container.streams) == 1:
        stated = ((container.duration or 0) - (container.start_time or 0)) / 1e6
    else:
        return False
    return decoded_seconds < stated - STATED_LENGTHS[kind]


def _stated_bytes(path: Path) -> int:
    """The size of the file, for the relatives of WAV that hold over 4 GB."""
    with path.open("rb") as file:
        head = file.read(2**16)
    if head.startswith(b"caff") and (at := head.find(b"data")) > 0:
        return at + 12 + int.from_bytes(head[at + 4 : at + 12])
    at = {b"RF64": 20, b"riff": 16}.get(head[:4], 0)
    return int.from_bytes(head[at : at + 8], "little") if at else 0


def _starts_chunk(head: bytes, bytes_left: int) -> bool:
    chunk = CHUNK_NAME.match(head)
    return head.startswith((b"ID3", b"TAG")) or bool(chunk and int.from_bytes(chunk[2], "little") <= bytes_left)


def _ends_with_whole_page(path: Path) -> bool:
    """Its end-of-stream flag is no guide, since Android never sets it."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - LARGEST_OGG_PAGE, 0))
        page = file.read().rpartition(b"OggS\0")[2]
    segments = page[21] if len(page) > 21 else 0
    return len(page) >= 22 + segments + sum(page[22 : 22 + segments])


def _has_frame_count(path: Path) -> bool:
    """Without one in the first frame, FFmpeg's duration is a guess from the bit rate."""
    with path.open("rb") as file:
        head = file.read(10)
        tag_size = 10 + sum(byte << 7 * place for place, byte in enumerate(reversed(head[6:])))
        file.seek(tag_size if head.startswith(b"ID3") else 0)
        return bool(re.search(rb"(Xing|Info)\0\0\0|VBRI", file.read(LARGEST_MP3_FRAME)))
