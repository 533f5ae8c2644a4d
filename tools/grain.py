#!/usr/bin/env python3
"""Adds noise to clean clips, denoises and encodes them, and has dav1d put the grain back.

The decoded grain is dav1d's output less its output without film grain. It is
compared with the noise that was added. The exit status is 1 if a sigma is off by
more than 15%, or a correlation by more than 0.1. x264, SvtAv1EncApp and dav1d
must be on PATH.

columns:
  dark, middle, bright   sigma of the decoded luma grain over that of the noise, in
                         each third of the range of luma; blank where it is rare
  U, V                   the same for a whole chroma plane
  rho                    correlation of neighbours: decoded grain / noise

example:
  grain.py clips/ -n grain -o preset=fast --encoder aomenc
"""

from __future__ import annotations

import argparse
import math
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import noise
from arguments import cache_folder, common_parser, find_clips, positive
from command import FFmpeg, ToolError, ours, run, run_tool
from quality import choose_noises, make_samples
from score import Sample
from table import print_table
from video import Plane, Video, parse_y4m

SVT_AV1 = "SvtAv1EncApp"
SIGMA_LIMIT = 0.15
RHO_LIMIT = 0.1
BANDS = ("dark", "middle", "bright")
RARE = 0.01  # a band with less of the clip than this is left out

Field = NDArray[np.float32]


@dataclass(frozen=True)
class Trip:
    sample: Sample
    ratios: list[float]  # of sigmas: each band of Y, then U and V
    rhos: list[tuple[float, float]]  # of each plane: decoded, added
    sizes: list[int]  # x264 of noisy and denoised, then SVT-AV1 of the same

    def passes(self) -> bool:
        sigmas = (abs(ratio - 1) <= SIGMA_LIMIT for ratio in self.ratios if not math.isnan(ratio))
        return all(sigmas) and all(abs(got - wanted) <= RHO_LIMIT for got, wanted in self.rhos)


def parse_arguments() -> argparse.Namespace:
    parser = common_parser(__doc__)
    add = parser.add_argument
    add("-n", "--noise", default="grain,sensor", help="as for quality.py (grain,sensor)")
    add("-o", "--options", default="", help="more options of the filter")
    add("--encoder", choices=(SVT_AV1, "aomenc"), default=SVT_AV1, help="for the round trip")
    add("--coder", metavar="FFMPEG", help="an ffmpeg with x264, for noises such as disc and camera")
    add("--coded", type=Path, metavar="DIR", help="as for quality.py")
    add("--crf", type=positive, default=30, help="of AV1 (30); that of x264 is 23")
    add("--frames", type=positive, default=100, help="the most frames to take from a clip (100)")
    return parser.parse_intermixed_args()


def encode(encoder: str, args: argparse.Namespace, source: Path, table: Path | None = None) -> Path:
    coded = source.with_suffix(f".{encoder}.{'264' if encoder == 'x264' else 'ivf'}")
    if encoder == "x264":
        flags = ["--crf", noise.X264_CRF, "--threads", "1", "-o", str(coded), str(source)]
    elif encoder == SVT_AV1:
        flags = ["--preset", "8", "--crf", str(args.crf), "-i", str(source), "-b", str(coded)]
        flags += ["--fgs-table", str(table)] if table else []
    else:
        flags = ["--cpu-used=6", "--end-usage=q", f"--cq-level={args.crf}", "--ivf"]
        flags += [f"--film-grain-table={table}", "-o", str(coded), str(source)]
    run([encoder, *flags], args.timeout)
    return coded


def difference(a: Video, b: Video) -> list[Field]:
    return [np.subtract(x, y, dtype=np.float32) for x, y in zip(a, b)]


def decoded_grain(coded: Path, timeout: float) -> list[Field]:
    dav1d = ["dav1d", "-q", "-i", str(coded), "--muxer", "yuv4mpeg2", "-o", "-", "--filmgrain"]
    return difference(*(parse_y4m(run([*dav1d, grain], timeout).data) for grain in "10"))


def correlation(field: Field) -> float:
    """Between neighbours, as the mean of both directions."""
    field = field - field.mean()
    across = (field[:, :, 1:] * field[:, :, :-1]).mean()
    down = (field[:, 1:] * field[:, :-1]).mean()
    return float((across + down) / (2 * field.var())) if field.any() else 0.0


def band_ratios(got: Field, wanted: Field, luma: Plane) -> list[float]:
    bands = luma.astype(np.int32) * len(BANDS) // 256
    masks = (bands == band for band in range(len(BANDS)))
    return [float(got[m].std() / wanted[m].std()) if m.mean() >= RARE else math.nan for m in masks]


def round_trip(ffmpeg: FFmpeg, args: argparse.Namespace, sample: Sample) -> Trip:
    with tempfile.TemporaryDirectory() as folder:
        noisy, denoised, table = (Path(folder, name) for name in ("in.y4m", "out.y4m", "grain.tbl"))
        noisy.symlink_to(sample.noisy.resolve())
        ffmpeg("-i", str(noisy), "-vf", ours(args.options, f"grain_table={table}"), str(denoised))

        coded = [encode("x264", args, noisy), encode("x264", args, denoised)]
        coded += [encode(SVT_AV1, args, noisy), encode(SVT_AV1, args, denoised, table)]
        sizes = [path.stat().st_size for path in coded]
        av1 = coded[-1] if args.encoder == SVT_AV1 else encode(args.encoder, args, denoised, table)
        got = decoded_grain(av1, args.timeout)

    clean = parse_y4m(sample.clean.read_bytes())
    wanted = difference(parse_y4m(sample.noisy.read_bytes()), clean)
    chroma = [float(got[plane].std() / wanted[plane].std()) for plane in (1, 2)]
    rhos = [(correlation(a), correlation(b)) for a, b in zip(got, wanted)]
    return Trip(sample, band_ratios(got[0], wanted[0], clean[0]) + chroma, rhos, sizes)


def report(trips: Sequence[Trip], noises: Sequence[str]) -> None:
    rows = [["noise", "clip", *BANDS, "U", "V", "rho Y", "rho U", "rho V", "within limits"]]
    for trip in sorted(trips, key=lambda trip: noises.index(trip.sample.noise)):
        ratios = ["" if math.isnan(ratio) else f"{ratio:.2f}" for ratio in trip.ratios]
        rhos = [f"{got:.2f} / {wanted:.2f}" for got, wanted in trip.rhos]
        verdict = "yes" if trip.passes() else "NO"
        rows.append([trip.sample.noise, trip.sample.clip, *ratios, *rhos, verdict])
    print_table(rows)

    rows = [["noise", "encoder", "noisy, bytes", "denoised, bytes", "saved"]]
    for name in noises:
        sizes = [sum(column) for column in zip(*(t.sizes for t in trips if t.sample.noise == name))]
        for encoder, (before, after) in (("x264", sizes[:2]), ("SVT-AV1", sizes[2:])):
            rows.append([name, encoder, str(before), str(after), f"{1 - after / before:.1%}"])
    print_table(rows)


def main() -> None:
    args = parse_arguments()
    ffmpeg = FFmpeg(args.ffmpeg, args.timeout)
    clips = find_clips(args.clips)
    coder = FFmpeg(args.coder, args.timeout) if args.coder else ffmpeg
    noises = choose_noises(coder, args.noise)
    if "none" in noises:
        raise ToolError("the noise 'none' leaves nothing to compare the grain with")
    for program in ("x264", SVT_AV1, "dav1d", args.encoder):
        if not shutil.which(program):
            raise ToolError(f"{program} is not on PATH")

    with cache_folder(args.cache) as cache:
        trips = [
            round_trip(ffmpeg, args, sample)
            for clip in clips
            for sample in make_samples(ffmpeg, cache, noises, args.frames, clip, coder, args.coded)
        ]
    report(trips, noises)
    if not all(trip.passes() for trip in trips):
        raise ToolError("some decoded grain is not within the limits")


if __name__ == "__main__":
    run_tool(main)
