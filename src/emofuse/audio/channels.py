"""From several channels to one."""

import numpy as np


def mix_down(channels: np.ndarray) -> np.ndarray:
    """The channels' sum, with those of opposite polarity turned over, scaled to leave the loudest one's sound as it is.

    Channels that agree give their mean. A silent one, or one that holds another sound, does not weaken the speech.
    `channels` has a row for each.
    """
    if len(channels) == 1 or not channels.size:
        return channels[0]
    centred = channels - channels.mean(axis=1, keepdims=True, dtype=np.float64)
    powers = np.einsum("ij,ij->i", centred, centred)
    # Of channels that are equally loud, the first decides the polarity.
    loudest = np.argmax(powers >= 0.99 * powers.max())
    if not powers[loudest]:
        return channels[0]
    shares = centred @ centred[loudest] / powers[loudest]  # how much of the loudest is in each
    return (np.where(shares < 0, -1.0, 1.0) @ channels / np.abs(shares).sum()).astype(np.float32)
