"""Runs one filter on noisy clips, and scores the results against the clean clips."""

from __future__ import annotations

import math
import os
import re
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np

from command import FILTER, FFmpeg, ToolError
from video import Y4M_TO_STDOUT, Plane, frame_area, parse_y4m

IDENTICAL_DB = 99.0  # stands in for infinity, so that averages stay finite
SAMPLES_IN_MEMORY = 80_000_000
AREA_IN_A_PROCESS = 8 * 1920 * 1080  # Every filter of a process holds its frames at the same time.
MOST_IN_A_PROCESS = 128  # Each sample keeps five files open.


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


def workers(samples: int) -> int:
    """How many clips of so many luma samples to work on at a time."""
    return max(1, min(os.cpu_count() or 1, SAMPLES_IN_MEMORY // samples))


def batches(samples: Sequence[Sample]) -> list[list[Sample]]:
    """Divides samples among as few processes as memory allows."""
    result: list[list[Sample]] = []
    area = math.inf
    for sample in samples:
        cost = max(frame_area(sample.clean), AREA_IN_A_PROCESS // MOST_IN_A_PROCESS)
        if area + cost > AREA_IN_A_PROCESS:
            result.append([])
            area = 0
        result[-1].append(sample)
        area += cost
    return result


def measure(ffmpeg: FFmpeg, samples: Sequence[Sample], chain: str) -> list[Score]:
    """Filters all samples in one process, since opening a GPU takes longer than a clip.

    Each has a graph and so a thread of its own, which lets the filters start side by side.
    """
    device = ["-init_hw_device", "vulkan"] if "hwupload" in chain or FILTER in chain else []
    inputs: list[str] = []
    outputs: list[str] = []
    graphs = ["-filter_complex_threads", "1"] if len(samples) > 1 else []

    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{n}.y4m") for n in range(len(samples))]
        for n, (sample, file) in enumerate(zip(samples, files)):
            inputs += ["-i", f"file:{sample.noisy}", "-i", f"file:{sample.clean}"]
            sigma, ssim = (quoted(file.with_suffix(suffix)) for suffix in (".sigma", ".ssim"))
            graphs += [
                "-filter_complex",
                f"[{2 * n}]{chain},format=yuv420p,metadata=print:file={sigma}[out{n}];"
                f"[out{n}][{2 * n + 1}]ssim=stats_file={ssim}[scored{n}]",
            ]
            outputs += ["-map", f"[scored{n}]", *Y4M_TO_STDOUT[:-1], f"file:{file}"]
        patient = replace(ffmpeg, timeout=ffmpeg.timeout * len(samples))
        patient("-v", "warning", *device, *inputs, *graphs, *outputs)

        with ThreadPoolExecutor(workers(max(s.clean.stat().st_size for s in samples))) as pool:
            return list(pool.map(partial(score, chain), samples, files))


def quoted(path: Path) -> str:
    """Escapes a path twice, as an option's value and as a part of a graph."""
    return re.sub(r"\W", r"\\\g<0>", re.sub(r"\W", r"\\\g<0>", str(path)))


def score(chain: str, sample: Sample, filtered: Path) -> Score:
    log, ssim = (filtered.with_suffix(suffix).read_text() for suffix in (".sigma", ".ssim"))
    result = parse_y4m(filtered.read_bytes())
    clean, noisy = parse_y4m(sample.clean.read_bytes()), parse_y4m(sample.noisy.read_bytes())
    if result[0].shape != clean[0].shape:
        raise ToolError(f"{chain} turned {clean[0].shape} frames x size into {result[0].shape}")

    return Score(
        psnr=[psnr(a, b) for a, b in zip(result, clean)],
        ssim=fmean(map(float, re.findall(r" Y:(\S+)", ssim))),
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
