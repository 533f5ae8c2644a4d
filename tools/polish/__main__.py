# SPDX-License-Identifier: LGPL-2.1-or-later
"""Makes scenes, runs the filter on them, and trains the polish network. See docs/training.md."""

from __future__ import annotations

import argparse
import tempfile
import time
from pathlib import Path

import torch

from .examples import Examples
from .network import SHAPE, Network, from_bytes, to_bytes
from .supply import Supply
from .train import train

FEED_UNTIL = 0.75  # Later examples would hardly be seen.


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sources", type=Path, help="the folder that tools.polish.footage wrote")
    add("output", type=Path, help="the file of weights to write")
    add("--capture", default="build/polish/bundle/bin/capture", help="from make capture")
    add("--encoder", default="ffmpeg", help="an ffmpeg with x264 and x265")
    add("--examples", type=int, default=70000, help="to keep; each takes 0.85 MB on the GPU")
    add("--reels", type=int, default=24, help="of 50 scenes, for each run of the filter")
    add("--seconds", type=float, default=300, help="of training")
    add("--rate", type=float, default=3e-3, help="the peak learning rate")
    add("--seed", type=int, default=0)
    add("--start", type=Path, help="a file of weights to go on from")
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        supply = Supply(args.sources, Path(folder), args.seed, args.encoder, args.capture)
        torch.manual_seed(args.seed)
        network = from_bytes(args.start.read_bytes()) if args.start else Network(SHAPE)
        device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        examples = Examples(args.examples, device)
        while not examples.added:
            time.sleep(0.2)
            supply.feed(examples, max(args.reels // 2, 1))

        def feed(done: float) -> None:
            if done < FEED_UNTIL:
                supply.feed(examples, args.reels)
            else:
                supply.stop()

        train(network, examples, feed, args.seconds, args.rate)
        supply.stop()
    args.output.write_bytes(to_bytes(network))


if __name__ == "__main__":
    main()
