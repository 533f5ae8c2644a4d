# SPDX-License-Identifier: LGPL-2.1-or-later
"""Makes scenes, runs the filter on them, and trains the polish networks.

See docs/contributing/training.md.
"""

from __future__ import annotations

import argparse
import tempfile
import time
from pathlib import Path

import torch

from ..graph import Graph, from_bytes, to_bytes
from .examples import Examples
from .network import DESIGNS, new_network
from .supply import Supply
from .train import train

FEED_UNTIL = 0.75  # Later examples would hardly be seen.


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sources", type=Path, help="the folder that tools.train.scenes.footage wrote")
    add("output", type=Path, help="the folder to write the files of weights to")
    add("--capture", default="build/polish/bundle/bin/capture", help="from make capture")
    add("--encoder", default="ffmpeg", help="an ffmpeg with x264 and x265")
    add("--examples", type=int, default=70000, help="to keep; each takes 0.85 MB on the GPU")
    add("--reels", type=int, default=24, help="of 50 scenes, for each run of the filter")
    add("--seconds", type=float, default=300, help="of training")
    add("--rate", type=float, default=3e-3, help="the peak learning rate")
    add("--seed", type=int, default=0)
    add("--start", type=Path, help="a folder with files of weights to go on from")
    return parser.parse_args()


def first_network(name: str, start: Path | None) -> Graph:
    if start:
        return from_bytes((start / f"{name}.weights").read_bytes())
    return new_network(DESIGNS[name])


def main() -> None:
    args = parse_arguments()
    args.output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        supply = Supply(args.sources, Path(folder), args.seed, args.encoder, args.capture)
        torch.manual_seed(args.seed)
        networks = {name: first_network(name, args.start) for name in DESIGNS}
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

        def save() -> None:
            for name, network in networks.items():
                (args.output / f"{name}.weights").write_bytes(to_bytes(network))

        train([*networks.values()], examples, feed, save, args.seconds, args.rate)
        supply.stop()


if __name__ == "__main__":
    main()
