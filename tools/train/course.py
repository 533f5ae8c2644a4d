# SPDX-License-Identifier: LGPL-2.1-or-later
"""What the training needs to know of a network, and the manifest that it leaves."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from .reels import Take

ROOT = Path(__file__).resolve().parents[2]

Run = dict[str, object]


class Store:
    """Room on the device for examples. When it is full, the oldest are replaced."""

    def __init__(self, capacity: int, device: torch.device) -> None:
        self.capacity, self.added = capacity, 0
        self.count = torch.zeros((), device=device)  # On the device, for a CUDA graph to read.

    def add(self, take: Take) -> None:
        raise NotImplementedError

    def draw(self, count: int) -> object:
        raise NotImplementedError

    def make_room(self, count: int) -> Tensor:
        places = (self.added + torch.arange(count, device=self.count.device)) % self.capacity
        self.added += count
        self.count.fill_(min(self.added, self.capacity))
        return places

    def choose(self, count: int) -> Tensor:
        return (torch.rand(count, device=self.count.device) * (self.count - 0.01)).long()


@dataclass(frozen=True)
class Course:
    """A model holds all that is trained. `model(store.draw(n), *model.draw(n))` gives the terms."""

    manifest: Path  # Within a checkout, or a folder that is laid out like one.
    options: tuple[str, ...]  # The filter runs with these in turn.
    store: Callable[[int, torch.device], Store]
    model: Callable[[Path | None], nn.Module]  # From such a folder, or new.
    contents: Callable[[nn.Module], dict[Path, bytes]]  # The files that hold a model.
    terms: dict[str, float]  # Those of the loss, and their weights.
    batch: int
    room: int

    def runs(self, folder: Path | None) -> list[Run]:
        return json.loads((folder / self.manifest).read_text())["runs"] if folder else []

    def write(self, folder: Path, model: nn.Module, runs: list[Run]) -> None:
        files = self.contents(model)
        digests = {path.name: digest([data]) for path, data in files.items()}
        manifest = json.dumps({"sha256": digests, "runs": runs}, indent=2) + "\n"
        for path, data in {**files, self.manifest: manifest.encode()}.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)


def licence() -> str:
    """The comment with which a generated file of C or GLSL starts."""
    return "".join((ROOT / "shaders/layout.h").read_text().partition("*/\n")[:2])


def digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()
