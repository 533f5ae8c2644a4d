"""Runs one filter on noisy clips, and scores the results against the clean clips."""

from __future__ import annotations

import math
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np

from command import FILTER, FFmpeg, ToolError
from video import Y4M_TO_STDOUT, Plane, parse_y4m

IDENTICAL_DB = 99.0  # stands in for infinity, so that averages stay finite


@dataclass(frozen=True)
class Sample:
    """A clip with and without one noise, as Y4M files."""

    clip: str
    noise: str
    clean: Path
    noisy: Path


@dataclass(frozen=True)
class Score:
    psnr: list[float]  # Y, U, V
    ssim: float  # of Y
    frames: list[float]  # PSNR-Y of the first, middle and last frame
    shift: list[float]  # output mean less input mean, in codes: Y, U, V
    sigma: list[float]  # the filter's own measurement; NaN where it gives none
    added: list[float]  # standard deviation of the input less the clean clip


def psnr(a: Plane, b: Plane) -> float:
    mse = float(np.square(np.subtract(a, b, dtype=np.int32)).mean())
    return 10 * math.log10(255**2 / mse) if mse else IDENTICAL_DB


def logged_sigma(log: str, plane: str) -> float:
    values = re.findall(rf"lavfi\.avdenoise\.sigma_{plane}=(\S+)", log)
    return fmean(map(float, values)) if values else math.nan


def measure(ffmpeg: FFmpeg, samples: Sequence[Sample], chain: str) -> list[Score]:
    """Filters all samples in one process, since opening a GPU takes longer than a clip."""
    device = ["-init_hw_device", "vulkan"] if "hwupload" in chain or FILTER in chain else []
    inputs: list[str] = []
    outputs: list[str] = []
    graphs: list[str] = []

    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{n}.y4m") for n in range(len(samples))]
        for n, sample in enumerate(samples):
            inputs += ["-i", f"file:{sample.noisy}", "-i", f"file:{sample.clean}"]
            graphs += [
                f"[{2 * n}]{chain},format=yuv420p,metadata@s{n}=print[out{n}]",
                f"[out{n}][{2 * n + 1}]ssim@s{n}[scored{n}]",
            ]
            outputs += ["-map", f"[scored{n}]", *Y4M_TO_STDOUT[:-1], f"file:{files[n]}"]
        log = ffmpeg(*device, *inputs, "-filter_complex", ";".join(graphs), *outputs).log

        return [
            score(sample, chain, files[n], "\n".join(re.findall(rf"@s{n} @.*", log)))
            for n, sample in enumerate(samples)
        ]


def score(sample: Sample, chain: str, filtered: Path, log: str) -> Score:
    result = parse_y4m(filtered.read_bytes())
    clean, noisy = parse_y4m(sample.clean.read_bytes()), parse_y4m(sample.noisy.read_bytes())
    if result[0].shape != clean[0].shape:
        raise ToolError(f"{chain} turned {clean[0].shape} frames x size into {result[0].shape}")

    return Score(
        psnr=[psnr(a, b) for a, b in zip(result, clean)],
        ssim=float(re.findall(r"SSIM Y:(\S+)", log)[-1]),
        frames=[psnr(result[0][n], clean[0][n]) for n in (0, len(clean[0]) // 2, -1)],
        shift=[float(a.mean() - b.mean()) for a, b in zip(result, noisy)],
        sigma=[logged_sigma(log, plane) for plane in "yuv"],
        added=[float(np.subtract(a, b, dtype=np.int16).std()) for a, b in zip(noisy, clean)],
    )


def summarise(scores: Sequence[Score]) -> Score:
    """The mean over clips. Shifts would cancel, so the largest of them is kept."""

    def mean(rows: list[list[float]]) -> list[float]:
        return [fmean(column) for column in zip(*rows)]

    return Score(
        psnr=mean([s.psnr for s in scores]),
        ssim=fmean(s.ssim for s in scores),
        frames=mean([s.frames for s in scores]),
        shift=[max(column, key=abs) for column in zip(*(s.shift for s in scores))],
        sigma=mean([s.sigma for s in scores]),
        added=mean([s.added for s in scores]),
    )
