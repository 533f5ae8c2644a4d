"""FFmpeg's own denoisers, each at the strength that suits a clip best."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from command import FFmpeg
from score import Sample, Score, measure

# Narrows a range of 100 to 1 down to 10%, where PSNR is flat to about 0.01 dB.
SEARCH_STEPS = 8


@dataclass(frozen=True)
class Peer:
    chain: Callable[[float], str]
    weakest: float
    strongest: float


def atadenoise(strength: float) -> str:
    """Keeps the default ratio of the two thresholds."""
    return "atadenoise=" + ":".join(f"{p}a={strength}:{p}b={2 * strength}" for p in range(3))


PEERS = {
    "atadenoise": Peer(atadenoise, 0.005, 0.3),
    "hqdn3d": Peer(lambda s: f"hqdn3d={s}", 1, 100),
    "nlmeans": Peer(lambda s: f"nlmeans=s={s}", 1, 30),
    "fftdnoiz": Peer(lambda s: f"fftdnoiz=sigma={s}:prev=1:next=1", 1, 100),
    "bm3d": Peer(lambda s: f"bm3d=sigma={s}", 2, 300),
    "nlmeans_vulkan": Peer(lambda s: f"hwupload,nlmeans_vulkan=s={s},hwdownload", 1, 50),
}


def tuned(ffmpeg: FFmpeg, samples: Sequence[Sample], peer: Peer) -> list[Score]:
    return [tune(ffmpeg, sample, peer) for sample in samples]


def tune(ffmpeg: FFmpeg, sample: Sample, peer: Peer) -> Score:
    """The best PSNR-Y, by golden-section search on the logarithm of the strength."""

    def at(position: float) -> Score:
        return measure(ffmpeg, [sample], peer.chain(round(math.exp(position), 4)))[0]

    ratio = (math.sqrt(5) - 1) / 2
    near, far = math.log(peer.weakest), math.log(peer.strongest)
    best_position = far + ratio * (near - far)
    best = at(best_position)
    for _ in range(SEARCH_STEPS):
        position = near + ratio * (far - near)
        score = at(position)
        if score.psnr[0] > best.psnr[0]:
            near, best_position, best = best_position, position, score
        else:
            near, far = position, near
    return best
