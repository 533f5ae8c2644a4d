# SPDX-License-Identifier: LGPL-2.1-or-later
"""Fits the rules of both sweeps to an archive of footage, and writes their weights."""

import argparse
import random
from pathlib import Path

import torch

from . import archive, glsl
from .collab import Clips, Collab, fitted
from .groups import collect
from .motion import estimate
from .samples import BATCH, join, random_batch, samples, style_of
from .source import STEPS
from .train import train


def with_pilot(clips: Clips, pilot: torch.Tensor) -> Clips:
    """Chroma scenes, whose guide is another plane, keep it."""
    luma = (clips.guide == clips.noisy).flatten(1).all(1)
    guided = clips.guided_by(pilot)
    return clips._replace(
        pilot=pilot,
        guide=torch.where(luma[:, None, None, None], guided.guide, clips.guide),
        guide_sigma=torch.where(luma, guided.guide_sigma, clips.guide_sigma),
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.fit", description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--scenes", type=int, default=1280)
    parser.add_argument(
        "--updates", "--steps", type=int, nargs=2, default=(5000, 3500), help="of each sweep's rule"
    )
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    torch.set_default_device("cuda" if torch.cuda.is_available() else "cpu")
    torch.manual_seed(args.seed)
    random.seed(args.seed)

    sources = list(archive.load(args.archive).values())
    batches = [random_batch(sources) for _ in range(max(args.scenes // BATCH, 1))]
    found = [(b, estimate(b.guide, b.guide_sigma), style_of(i)) for i, b in enumerate(batches)]
    data = join([samples(b, m, STEPS[0], style) for b, m, style in found])
    first = train(data, args.updates[0], False)
    del data
    print("fitted the first sweep", flush=True)

    collab, again = Collab(piloted=False), []
    for batch, motion, style in found:
        pilot = collab.denoise(batch, collect(batch.guide, motion, STEPS[0], style), fitted(first))
        clips = with_pilot(batch, pilot)
        again.append(samples(clips, estimate(clips.guide, clips.guide_sigma), STEPS[1], style))
    glsl.write(args.output, [first, train(join(again), args.updates[1], True)])
    print("fitted the second sweep", flush=True)


if __name__ == "__main__":
    main()
