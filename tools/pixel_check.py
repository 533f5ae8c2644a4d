"""Checks the pixels of a device against those of lavapipe, on a small made-up clip."""

from __future__ import annotations

import math
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from command import FFmpeg, ToolError, ours
from noise import add_noise
from speed_clip import made_up_clip
from video import Y4M_TO_STDOUT, Video, cached_y4m, fingerprint, parse_y4m

WIDTH, HEIGHT, FRAMES = 192, 128, 12

# In dB. Halves in place of floats stay well within both, and any preset removes far more.
MAX_LOSS = 0.15
MIN_AGREEMENT = 48
MIN_GAIN = 5


def psnr(one: Video, other: Video) -> list[float]:
    errors = [np.square(a.astype(np.float64) - b).mean() for a, b in zip(one, other)]
    return [10 * math.log10(255**2 / error) if error else math.inf for error in errors]


def figures(values: list[float]) -> str:
    return " ".join(f"{value:.2f}" for value in values)


def check_pixels(ffmpeg: FFmpeg, cache: Path, options: str, lavapipe: Path | None) -> str:
    """Describes the result of the filter with these options, or fails if that is wrong."""
    clean = made_up_clip(WIDTH, HEIGHT, FRAMES)
    noisy = add_noise(clean, "white10")
    path = cached_y4m(cache / f"{fingerprint(noisy)}-pixels.y4m", lambda: [noisy])

    def denoise(env: Mapping[str, str]) -> Video:
        output = ffmpeg("-i", f"file:{path}", "-vf", ours(options), *Y4M_TO_STDOUT, env=env)
        return parse_y4m(output.data)

    result = denoise({})
    scores = psnr(result, clean)
    text = f"Y, U and V score {figures(scores)} dB"
    if min(np.subtract(scores, psnr(noisy, clean))) < MIN_GAIN:
        raise ToolError(f"wrong pixels: {text}, and {figures(psnr(noisy, clean))} with the noise")
    if not lavapipe:
        return f"{text}; not compared, for lack of --lavapipe"

    reference = denoise({"VK_DRIVER_FILES": str(lavapipe)})
    expected, agreement = psnr(reference, clean), psnr(result, reference)
    text += f", lavapipe's {figures(expected)}; they agree to {min(agreement):.1f} dB"
    if max(np.subtract(expected, scores)) > MAX_LOSS or min(agreement) < MIN_AGREEMENT:
        raise ToolError(f"wrong pixels: {text}")
    return f"correct: {text}"
