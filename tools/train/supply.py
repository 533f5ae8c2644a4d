# SPDX-License-Identifier: LGPL-2.1-or-later
"""Keeps scenes coming while a network trains: other processes render them on the CPU."""

from __future__ import annotations

import multiprocessing
import os
import time
from dataclasses import dataclass
from pathlib import Path

import torch

from . import reels
from .scenes import mix
from .scenes.sources import Sources, load

MOST_WAITING = 200  # reels


@dataclass(frozen=True)
class Order:
    """A reel is a file of so many strips of scenes."""

    sources: Path
    encoder: str
    seed: int
    strips: int


def render_reels(order: Order, sources: Sources, folder: Path, seeds: range) -> None:
    os.nice(10)
    torch.set_flush_denormal(True)  # The tails of blurs are full of them.
    for seed in seeds:
        while len(list(folder.glob("*.reel"))) >= MOST_WAITING:
            time.sleep(1)
        partial = folder / f"{seed}.partial"
        reels.save(mix.make(sources, order.strips, seed, order.encoder), partial)
        partial.rename(partial.with_suffix(".reel"))


class Supply:
    """It forks, so it must be made before CUDA is first used. Its processes end with this one."""

    def __init__(self, order: Order, folder: Path) -> None:
        torch.set_num_threads(1)
        sources = load(order.sources, order.encoder, torch.device("cpu"))
        first, count = order.seed << 20, max((os.cpu_count() or 1) - 1, 1)
        self.folder = folder
        self.workers = [
            multiprocessing.get_context("fork").Process(
                target=render_reels,
                args=(order, sources, folder, range(first + n, first + (1 << 20), count)),
                daemon=True,
            )
            for n in range(count)
        ]
        for worker in self.workers:
            worker.start()

    def ready(self) -> list[Path]:
        if any(worker.exitcode for worker in self.workers):
            raise RuntimeError("a process that renders scenes has failed")
        return sorted(self.folder.glob("*.reel"))

    def wait(self, count: int) -> list[Path]:
        while len(found := self.ready()) < count:
            time.sleep(0.2)
        return found

    def stop(self) -> None:
        for worker in self.workers:
            worker.kill()
