"""What rooms, microphones, noise and lines do to speech. All is at RATE."""

from typing import Any

import av
import numpy as np
import soxr
from scipy import fft

from emofuse.audio.band import FULL_BAND, TELEPHONE_BAND, Passband
from emofuse.audio.levels import active_level
from emofuse.audio.samples import as_floats
from emofuse.audio.voice_activity import RATE

LINE_RATE = 8_000
OCTAVES = np.log2([62.5, 125, 250, 500, 1000, 2000, 4000, 8000])
SPEECH_SPECTRUM_DB = np.array([-15, -2, 0, 0, -9, -17, -24, -32])  # of long speech in any language, for each of those
# The sample format that each of FFmpeg's encoders takes.
SAMPLE_FORMATS = {"libopus": "flt", "libmp3lame": "fltp", "g722": "s16", "pcm_mulaw": "s16"}


def equalised(samples: np.ndarray, gains_db: np.ndarray) -> np.ndarray:
    """Through a smooth filter that has these gains at the OCTAVES."""
    length = fft.next_fast_len(len(samples) + RATE // 20, real=True)
    octaves = np.log2(np.maximum(fft.rfftfreq(length, 1 / RATE), 1)).astype(np.float32)
    gains = 10 ** (np.interp(octaves, OCTAVES, gains_db).astype(np.float32) / 20)
    return fft.irfft(fft.rfft(samples, length) * gains, length)[: len(samples)]


def shaped_noise(length: int, spectrum_db: np.ndarray, swing_db: float, random: np.random.Generator) -> np.ndarray:
    """Its level wanders a few times a second, with a standard deviation of `swing_db`."""
    knots = random.normal(0, swing_db, length * 4 // RATE + 2)
    wander = np.interp(np.linspace(0, len(knots) - 1, length), np.arange(len(knots)), 10 ** (knots / 20))
    return equalised(random.standard_normal(length, np.float32), spectrum_db) * wander.astype(np.float32)


def with_noise(samples: np.ndarray, noise: np.ndarray, snr_db: float, band: Passband = FULL_BAND) -> np.ndarray:
    """The ratio is of the speech's active level to the noise's mean power, within the band that will be heard."""
    wanted = 10 ** ((active_level(band.filtered(samples, RATE), RATE) - snr_db) / 10)
    return samples + noise * np.float32(np.sqrt(wanted / max(band.filtered(noise, RATE).var(), 1e-20)))


def in_room(samples: np.ndarray, rt60: float, direct_db: float, random: np.random.Generator) -> np.ndarray:
    """Polack's model: the direct sound, then noise that falls by 60 dB in `rt60` s and has `direct_db` less energy."""
    times = np.arange(round(rt60 * RATE)) / RATE
    response = (random.standard_normal(len(times)) * 10 ** (-3 * times / rt60) * (times > 0.002)).astype(np.float32)
    response *= 10 ** (-direct_db / 20) / np.linalg.norm(response)
    response[0] = 1
    length = fft.next_fast_len(len(samples) + len(response), real=True)
    return fft.irfft(fft.rfft(samples, length) * fft.rfft(response, length), length)[: len(samples)]


def clipped(samples: np.ndarray, share: float) -> np.ndarray:
    limit = np.float32(np.quantile(np.abs(samples), 1 - share))
    return np.clip(samples, -limit, limit) if limit else samples


def through_codec(samples: np.ndarray, codec: str, bit_rate: int, rate: int = RATE) -> np.ndarray:
    """`rate` is that of the samples. A codec's delay stays in, so they come back a little longer."""
    gain = np.float32(0.7 / max(np.abs(samples).max(), 1e-9))
    encoder: Any = av.CodecContext.create(codec, "w")
    decoder: Any = av.CodecContext.create(encoder.codec.canonical_name, "r")
    encoder.format, encoder.bit_rate, encoder.options = SAMPLE_FORMATS[codec], bit_rate, {"compression_level": "5"}
    for context in (encoder, decoder):
        context.sample_rate, context.layout = rate, "mono"
    frame = av.AudioFrame.from_ndarray((samples * gain)[None], "flt", "mono")
    frame.sample_rate, frame.pts = rate, 0
    frames = [each for packet in (*encoder.encode(frame), *encoder.encode(None)) for each in decoder.decode(packet)]
    decoded = as_floats(np.concatenate([each.to_ndarray()[0] for each in frames]))
    return soxr.resample(decoded, frames[0].sample_rate, rate) / gain


def over_telephone(samples: np.ndarray, codec: str = "pcm_mulaw", bit_rate: int = 64_000) -> np.ndarray:
    narrow = soxr.resample(TELEPHONE_BAND.filtered(samples, RATE), RATE, LINE_RATE)
    return soxr.resample(through_codec(narrow, codec, bit_rate, LINE_RATE), LINE_RATE, RATE)
