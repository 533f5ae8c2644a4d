# SPDX-License-Identifier: LGPL-2.1-or-later
"""Makes scenes, runs the filter on them, and trains a network: docs/contributing/training.md."""

from __future__ import annotations

import argparse
import copy
import itertools
import tempfile
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from torch import Tensor, nn

from .course import ROOT, Course, Run, Store, digest
from .optimiser import Optimiser, as_graph
from .polish import course as polish
from .reels import Take, capture
from .steer import course as steer
from .supply import Order, Supply

COURSES = {"steer": steer.COURSE, "polish": polish.COURSE}

WARM_UP = 400  # updates
AVERAGING = 0.002  # What is written is a running mean of the weights, with this share of the last.


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tools.train", description=__doc__)
    add = parser.add_argument
    add("network", choices=COURSES)
    add("sources", type=Path, help="the folder that tools.train.scenes.footage wrote")
    add("output", type=Path, help="a checkout, or a folder to lay out like one")
    add("--start", type=Path, help="such a folder, with weights to go on from")
    add("--capture", type=Path, default="build/capture/bin", help="from make capture")
    add("--encoder", default="ffmpeg", help="an ffmpeg with x264 and x265")
    add("--updates", type=int, default=60000)
    add("--decay", type=float, default=0.7, help="the last share of them, in which the rate falls")
    add("--rate", type=float, default=1.5e-3, help="the peak learning rate")
    add("--batch", type=int, help="examples in an update")
    add("--room", type=int, help="examples to keep; the usual number takes 57 GB of the GPU")
    add("--fresh", type=float, default=0.025, help="the least new examples for each drawn")
    add("--reel", type=int, default=15, help="strips of 12 frames that are rendered together")
    add("--reels", type=int, default=12, help="the least for a run of the filter")
    add("--ahead", type=int, default=10, help="such runs that go on while the model is compiled")
    add("--report", type=int, default=2000, help="updates between saves")
    add("--seed", type=int, default=0)
    args = parser.parse_args()
    args.batch = args.batch or COURSES[args.network].batch
    args.room = args.room or COURSES[args.network].room
    return args


class Feeder:
    """Runs the filter on new reels while the training goes on."""

    def __init__(self, supply: Supply, store: Store, args: argparse.Namespace) -> None:
        self.supply, self.store, self.args = supply, store, args
        self.options = itertools.cycle(COURSES[args.network].options)
        self.thread = ThreadPoolExecutor(1)
        self.pending = deque(self.thread.submit(self.take) for _ in range(args.ahead))

    def take(self) -> Take:
        reels = self.supply.wait(self.args.reels)[: 2 * self.args.reels]
        program = self.args.capture / f"capture-{self.args.network}"
        return capture(program, reels, next(self.options))

    def feed(self, updates: int) -> None:
        """It takes all that are ready, and waits for those due, lest a few be learnt by heart."""
        wanted = self.args.room / 4 + updates * self.args.batch * self.args.fresh
        while self.store.added < wanted or self.pending[0].done():
            self.store.add(self.pending.popleft().result())
            self.pending.append(self.thread.submit(self.take))

    def stop(self) -> None:
        self.supply.stop()
        self.thread.shutdown(cancel_futures=True)


def make_update(
    model: nn.Module, mean: nn.Module, store: Store, batch: int, weights: Tensor, rate: Tensor
) -> tuple[Callable[[], None], Tensor]:
    """Also gives the tensor to which each update adds the terms of its loss."""
    optimiser, sums = Optimiser(model, rate), torch.zeros_like(weights)
    judge = torch.compile(model, dynamic=False) if rate.is_cuda else model

    def update() -> None:
        terms = judge(store.draw(batch), *model.draw(batch))
        optimiser.descend((terms * weights).sum())
        with torch.no_grad():
            sums.add_(terms)
            torch._foreach_lerp_([*mean.parameters()], [*model.parameters()], AVERAGING)

    return as_graph(update) if rate.is_cuda else update, sums


def describe(args: argparse.Namespace, device: torch.device) -> Run:
    code = (*ROOT.glob("tools/train/**/*.py"), *ROOT.glob("shaders/**/*.glsl"))
    return {
        "settings": {key: x for key, x in vars(args).items() if isinstance(x, (int, float))},
        "footage_sha256": digest(path.read_bytes() for path in sorted(args.sources.glob("*.*"))),
        "code_sha256": digest(path.read_bytes() for path in sorted(code)),
        "device": torch.cuda.get_device_name() if device.type == "cuda" else "CPU",
        "torch": torch.__version__,
    }


def train(course: Course, args: argparse.Namespace, feeder: Feeder, device: torch.device) -> None:
    model, runs = course.model(args.start).to(device), course.runs(args.start)
    mean, run = copy.deepcopy(model), describe(args, device)
    weights, rate = (torch.tensor(x, device=device) for x in ([*course.terms.values()], 0.0))
    update, sums = make_update(model, mean, feeder.store, args.batch, weights, rate)

    start = time.monotonic()
    for done in range(1, args.updates + 1):
        left = (1 - (done - 1) / args.updates) / args.decay
        rate.fill_(args.rate * min(done / WARM_UP, 1, left))
        feeder.feed(done)
        update()
        if done % args.report == 0 or done == args.updates:
            means = (sums / ((done - 1) % args.report + 1)).tolist()
            run |= {"updates": done, "examples": feeder.store.added}
            run["loss"] = {name: round(x, 4) for name, x in zip(course.terms, means)}
            course.write(args.output, mean, [*runs, run])
            print(f"{time.monotonic() - start:.0f} s, {done} updates,", end=" ")
            print(f"{run['examples']} examples: {run['loss']}", flush=True)
            sums.zero_()


def main() -> None:
    args = parse_arguments()
    course = COURSES[args.network]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        supply = Supply(Order(args.sources, args.encoder, args.seed, args.reel), Path(folder))
        torch.manual_seed(args.seed)
        torch.set_float32_matmul_precision("high")
        device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        feeder = Feeder(supply, course.store(args.room, device), args)
        try:
            train(course, args, feeder, device)
        finally:
            feeder.stop()


if __name__ == "__main__":
    main()
