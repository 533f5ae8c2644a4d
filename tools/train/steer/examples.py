# SPDX-License-Identifier: LGPL-2.1-or-later
"""Training examples: strips of frames, with the groups and the features of the real filter."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..course import Store
from ..graph import PLANE
from ..reels import DEEP, Take
from ..scenes.mix import FRAMES
from ..scenes.picture import SIDE
from .layout import FEATURES, MEMBERS, PATCH

STEP = 6  # The same weights serve every other step.
POINTS = SIDE // PATCH
FRAME = SIDE * SIDE * 3 // 2
CELLS = tuple((side - PATCH + 2 * STEP - 2) // STEP + 1 for side in (SIDE, SIDE // 2))

# What capture/steer.c writes for each centre of the last sweep: without a pilot, and with one.
FIRST = np.dtype(
    [
        ("frame", "<i4"),
        ("slots", "<i4", 17),
        ("grids", "<i4", (2, 2)),
        ("luma", "<i4", (CELLS[0] ** 2 * MEMBERS, 2)),
        ("chroma", "<i4", (CELLS[1] ** 2 * MEMBERS, 2)),
        ("features", "<f2", (FEATURES, POINTS * POINTS, PLANE)),
        ("around", "<f4", (3, POINTS, POINTS)),
    ]
)
SECOND = np.dtype([*FIRST.descr, ("pilot", "<f2", (FRAME,))])

ONE_IN = 6  # of the examples has a pilot

# A member is kept as one word. These are the first bit and the length of each of its fields.
FIELDS = {"x": (0, 8), "y": (8, 8), "across": (16, 4), "down": (20, 4), "frame": (24, 4)}
FIELDS |= {"counts": (28, 1), "fades": (29, 1), "gain": (32, 7)}

GAIN_STEPS, NO_GAIN = 16, 64  # To an octave, as in shaders/motion/light.glsl; and the middle one.


def field(members: Tensor, name: str) -> Tensor:
    first, length = FIELDS[name]
    return (members >> first) & ((1 << length) - 1)


def gains(members: Tensor) -> tuple[Tensor, Tensor]:
    """That of the picture over the noise, and that of the noise."""
    octaves, fades = (field(members, "gain") - NO_GAIN) / GAIN_STEPS, field(members, "fades")
    return (octaves * (1 - fades)).exp2(), (octaves * fades).exp2()


class Strips(NamedTuple):
    """Each is [strip, frame, ...]. A frame that repeats another has no groups that count."""

    noisy: Tensor  # Rows of yuv420p.
    noise: Tensor
    luma: Tensor  # Members, as [row, column, member] of the grid.
    chroma: Tensor
    features: Tensor  # [point, channel]
    around: Tensor
    pilot: Tensor  # Like the noise. Only the last strips have one, if any.


def empty(count: int, piloted: bool, device: torch.device) -> Strips:
    def room(dtype: torch.dtype, *shape: int) -> Tensor:
        return torch.zeros(count, FRAMES, *shape, dtype=dtype, device=device)

    return Strips(
        noisy=room(torch.float16, FRAME),
        noise=room(torch.float16, FRAME),
        luma=room(torch.int64, CELLS[0], CELLS[0], MEMBERS),
        chroma=room(torch.int64, CELLS[1], CELLS[1], MEMBERS),
        features=room(torch.float16, POINTS * POINTS, FEATURES * PLANE),
        around=room(torch.float32, 3, POINTS, POINTS),
        pilot=room(torch.float16, FRAME * piloted),
    )


def packed(members: Tensor, grids: Tensor, slots: Tensor, cells: int, live: bool) -> Tensor:
    """From the AvdnMember of grids of any size to words, on the largest grid."""
    cell = torch.arange(cells, device=members.device)
    columns, rows = grids[:, :, None, None].unbind(1)
    exists = (cell < columns) & (cell[:, None] < rows)
    index = (cell[:, None] * columns + cell) * exists
    picture = torch.arange(len(members), device=members.device)[:, None, None]
    position, source = members.unflatten(1, (-1, MEMBERS))[picture, index].unbind(-1)
    counts = exists[..., None] & (source & 0x80 == 0)
    if live:  # The other pictures have left.
        counts &= source & 0x7F == source[..., :1] & 0x7F
    values = {
        "x": position & 0xFF,
        "y": position >> 16,
        "across": source >> 8 & 15,
        "down": source >> 12 & 15,
        "frame": slots[picture[..., None], source & 0x7F] % FRAMES,
        "counts": counts,
        "fades": source >> 16 & 1,
        "gain": (source >> 17) + NO_GAIN & 0x7F,
    }
    return torch.stack([value.long() << FIELDS[name][0] for name, value in values.items()]).sum(0)


class Shelf(Store):
    """The strips of one sweep."""

    def __init__(self, capacity: int, piloted: bool, device: torch.device) -> None:
        super().__init__(capacity, device)
        self.piloted, self.strips = piloted, empty(capacity, piloted, device)

    def add(self, take: Take) -> None:
        device = self.count.device
        records = take.records(SECOND if self.piloted else FIRST, device)
        new = empty(sum(map(len, take.noisy)) // FRAMES, self.piloted, device)
        flat = Strips(*(x.flatten(0, 1) for x in new))
        flat.noisy.copy_(torch.cat([x.to(device) for x in take.noisy]) / DEEP)
        flat.noise.copy_(torch.cat([x.to(device) for x in take.noise]))

        frames, slots, grids = (records[name] for name in ("frame", "slots", "grids"))
        live = take.options.get("delay") == "0"
        for kind, (name, room) in enumerate((("luma", flat.luma), ("chroma", flat.chroma))):
            room[frames] = packed(records[name], grids[:, kind], slots, CELLS[kind], live)
        flat.features[frames] = records["features"].transpose(1, 2).flatten(2)
        flat.around[frames] = records["around"]
        if self.piloted:  # In the filter, U and V lie side by side.
            luma, chroma = records["pilot"].split([SIDE * SIDE, SIDE * SIDE // 2], 1)
            chroma = chroma.unflatten(1, (SIDE // 2, 2, -1)).transpose(1, 2).flatten(1)
            flat.pilot[frames] = torch.cat([luma, chroma], 1)

        places = self.make_room(len(new.noisy))
        for store, x in zip(self.strips, new):
            store[places] = x

    def draw(self, count: int) -> Strips:
        chosen = self.choose(count)
        return Strips(*(store[chosen] for store in self.strips))


class Examples(Store):
    """Each is a strip, of a first sweep or of a second."""

    def __init__(self, capacity: int, device: torch.device) -> None:
        super().__init__(capacity, device)
        second = -(-capacity // ONE_IN)
        self.shelves = Shelf(capacity - second, False, device), Shelf(second, True, device)

    def add(self, take: Take) -> None:
        self.shelves[take.options["preset"] == "slow"].add(take)
        self.added = sum(shelf.added for shelf in self.shelves)

    def draw(self, count: int) -> Strips:
        piloted = max(count // ONE_IN, 1)
        first, second = self.shelves[0].draw(count - piloted), self.shelves[1].draw(piloted)
        return Strips._make([*map(torch.cat, zip(first[:-1], second[:-1])), second.pilot])
