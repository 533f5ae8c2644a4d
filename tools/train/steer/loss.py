# SPDX-License-Identifier: LGPL-2.1-or-later
"""Filters a random crop of each strip, and judges the result and what was measured."""

from __future__ import annotations

import math
from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..graph import Graph
from ..scenes.mix import FRAMES
from ..scenes.picture import SIDE
from . import layout
from .examples import CELLS, FRAME, POINTS, STEP, Strips, field, gains
from .layout import COEFFS, MEMBERS, PATCH
from .rule import Rule
from .sweep import Groups, Sweep
from .variations import Variations, Ways

# In luma and in chroma: the references along a side of a crop, and the samples that they all cover.
CROP_CELLS, CROP_SIDE, MARGIN = (11, 6), (56, 28), (4, 2)
PLANE_STARTS, SIDES = (0, SIDE * SIDE, SIDE * SIDE * 5 // 4), (0.0, -1.0, 1.0)

# The loss is the logarithm of a crop's squared error plus a floor, as PSNR is averaged over clips.
FLOOR = (0.25, 0.12)
# A tile of this side that comes out worse than it went in counts this much more.
TILE, HARM = 14, 0.5

# Variances are compared by their logarithms, which this keeps finite.
LEAST_VARIANCE = 0.02
# Where there is no noise, each octave over a variance of 1 counts this much more.
FALSE_ALARM = 1.5
# So does, anywhere, each octave too many past the first half. Sigma is a mean of variances.
EXCESS, TOLERATED = 0.7, 0.5
# A point has at most this many times its own variance, whatever lies round it.
SHARPNESS = 8
# The errors of luma and of chroma; of the variances that were measured; and of their spectra.
TERMS = {"luma": 1.0, "chroma": 0.65, "variance": 0.25, "spectrum": 0.1}


def interpolated(maps: Tensor, picture: Tensor, x: Tensor, y: Tensor) -> Tensor:
    """Reads maps [picture, row, column, ...] at some places."""
    total = 0
    for dy, dx in ((0, 0), (0, 1), (1, 0), (1, 1)):
        share = (1 - (x - x.floor() - dx).abs()) * (1 - (y - y.floor() - dy).abs())
        row, column = ((p.long() + d).clamp(max=POINTS - 1) for p, d in ((y, dy), (x, dx)))
        total = total + share[..., None] * maps.flatten(3)[picture, row, column]
    return total


def lending(members: Tensor, lenders: Tensor) -> Tensor:
    """The member of each group that lies in its lender, or else the reference."""
    lends = field(members, "frame") == lenders[..., None]
    lends &= field(members, "counts") > field(members, "fades")  # Nothing is borrowed in a fade.
    return members.gather(0, lends.byte().argmax(0, keepdim=True))[0]


def groups_of(strips: Strips, orders: Tensor, lenders: Tensor, first: Tensor, plane: int) -> Groups:
    """Those of the crop whose first cell in each strip is `first` [strip, x or y]."""
    kind, device = min(plane, 1), orders.device
    strip = torch.arange(len(first), device=device)[:, None, None]
    x, y = (first[..., None] + torch.arange(CROP_CELLS[kind], device=device)).unbind(1)
    members = (strips.luma, strips.chroma)[kind][strip, :, y[:, :, None], x[:, None]]
    members = members.permute(4, 0, 3, 1, 2).flatten(3)  # [member, strip, frame, group]

    x, y, frame = (field(members, name) for name in ("x", "y", "frame"))
    corner = (strip * FRAMES + frame) * FRAME + PLANE_STARTS[plane] + y * (SIDE >> kind) + x
    lender = lending(members, lenders)
    x, y = (((field(lender, name) + PATCH // 2) << kind) / PATCH - 0.5 for name in "xy")
    place = strip * FRAMES + field(lender, "frame"), x, y
    level = interpolated(strips.around.flatten(0, 1)[:, plane, ..., None], *place).flatten()
    signal_gain, noise_gain = gains(members.flatten(1))
    return Groups(
        corner=corner.flatten(1),
        across=field(members, "across").flatten(1),
        down=field(members, "down").flatten(1),
        counts=field(members, "counts").flatten(1),
        signal_gain=signal_gain,
        noise_gain=noise_gain,
        stride=torch.full_like(level, SIDE >> kind, dtype=torch.long),
        searched=(frame[1:] == frame[0]).sum(0).flatten() / (MEMBERS - 1),
        side=torch.full_like(level, SIDES[plane]),
        level=level,
        orders=interpolated(orders[..., kind, :, :], *place).view(len(level), layout.ORDERS, -1),
    )


def planes_of(rows: Tensor, kind: int) -> Tensor:
    """[strip, frame, plane, row, column]"""
    part = rows[..., SIDE * SIDE :] if kind else rows[..., : SIDE * SIDE]
    return part.unflatten(2, (-1, SIDE >> kind, SIDE >> kind))


def has_noise(orders: Tensor) -> Tensor:
    """[picture, sample], as the filter's noise map says."""
    planes = []
    for plane, side in enumerate(SIDES):
        kind = min(plane, 1)
        noisy = layout.noisiness(layout.noise_octaves(orders[..., kind, :, :], side)) > 0
        size = PATCH >> kind
        planes.append(noisy[:, :, None, :, None].expand(-1, -1, size, -1, size).flatten(1))
    return torch.cat(planes, 1)


def tile_errors(error: Tensor, first: Tensor, kind: int) -> Tensor:
    """[picture, tile]"""
    span = MARGIN[kind] + torch.arange(CROP_SIDE[kind], device=error.device)
    x, y = (STEP * first[..., None] + span).unbind(1)
    strip = torch.arange(len(first), device=error.device)[:, None, None]
    crop = planes_of(error, kind)[strip, :, :, y[:, :, None], x[:, None]].square().mean(4)
    tiles = crop.unflatten(2, (-1, TILE)).unflatten(1, (-1, TILE)).mean((2, 4))
    return tiles.flatten(1, 2).mT.flatten(0, 1) + FLOOR[kind]


def variance_error(noise: Tensor, orders: Tensor, plane: int) -> Tensor:
    """Against the variance of the noise round each point."""
    kind = min(plane, 1)
    own = functional.avg_pool2d(noise.square(), PATCH >> kind)
    truth = functional.avg_pool2d(own, 3 + 2 * kind, 1, 1 + kind, count_include_pad=False)
    truth = truth.minimum(SHARPNESS * own)
    octaves = layout.noise_octaves(orders[..., kind, :, :], SIDES[plane])
    found = torch.logaddexp2(octaves, torch.full_like(octaves, LEAST_VARIANCE).log2())
    alarm = FALSE_ALARM * found.relu() * (truth[:, 0] < LEAST_VARIANCE)
    truth = (truth[:, 0] + LEAST_VARIANCE).log2()
    error = functional.smooth_l1_loss(found, truth, reduction="none", beta=0.5)
    return (error + alarm + EXCESS * (found - truth - TOLERATED).relu()).mean((1, 2))


class Loss(nn.Module):
    """It holds all that is trained."""

    def __init__(self, network: Graph, rules: Sequence[Rule]) -> None:
        super().__init__()
        self.network, self.variations = network, Variations()
        self.sweeps = nn.ModuleList(map(Sweep, rules))

    def draw(self, count: int) -> tuple[Ways, Tensor, Tensor]:
        """For so many strips: variations, crops [kind, strip, x or y], lenders [strip, frame]."""
        device = self.sweeps[0].bands.device
        rooms = (cells - crop + 1 for cells, crop in zip(CELLS, CROP_CELLS))
        crops = torch.stack([torch.randint(room, (count, 2), device=device) for room in rooms])
        frame, reach = torch.arange(FRAMES, device=device), layout.LOAN_REACH
        lenders = frame + torch.randint(-reach, reach + 1, (count, FRAMES), device=device)
        lenders = lenders.clamp(reach, FRAMES - 1 - reach)
        amid = (frame >= reach) & (frame < FRAMES - reach)
        return self.variations.draw(count), crops, lenders.where(amid, frame)

    def spectrum_error(self, noise: Tensor, orders: Tensor, kind: int) -> Tensor:
        """The cross entropy between the energies of each block's noise and the shape found."""
        dct = self.sweeps[0].bases[layout.PHASES // 2]
        blocks = noise.unflatten(3, (-1, PATCH)).unflatten(2, (-1, PATCH)).transpose(3, 4)
        energies = (blocks.flatten(4) @ torch.kron(dct, dct).T).square().mean(1)
        shares = energies / (energies.sum(3, keepdim=True) + COEFFS * LEAST_VARIANCE)
        shapes = orders[:, :: 1 << kind, :: 1 << kind, kind, layout.NOISE, 1:]
        found = (shapes @ (self.sweeps[0].bands[1:] * layout.OCTAVES * math.log(2))).log_softmax(3)
        return -(shares * found).sum(3).mean((1, 2))

    def residual(self, strips: Strips, orders: Tensor, crops: Tensor, lenders: Tensor) -> Tensor:
        """Of the crops, each by its own sweep; and 0 where a point is clean."""
        first, residuals = len(strips.noisy) - len(strips.pilot), []
        parts, pilots = (slice(first), slice(first, None)), (None, strips.pilot.flatten())
        for sweep, part, pilot in zip(self.sweeps, parts, pilots):
            some = Strips._make(x[part] for x in strips)
            own = orders.unflatten(0, (-1, FRAMES))[part].flatten(0, 1)
            lent = lenders[part] if pilot is None else torch.full_like(lenders[part], -1)
            planes = [groups_of(some, own, lent, crops[min(p, 1), part], p) for p in range(3)]
            groups = Groups(*(torch.cat(x, int(n < 6)) for n, x in enumerate(zip(*planes))))
            residuals.append(sweep(some.noisy.flatten(), pilot, groups).view(some.noisy.shape))
        return torch.cat(residuals) * has_noise(orders).view(strips.noisy.shape)

    def forward(self, strips: Strips, ways: Ways, crops: Tensor, lenders: Tensor) -> Tensor:
        """The TERMS, without their weights."""
        strips = self.variations.scaled(strips, ways)
        orders = layout.by_planes(self.variations.run(self.network, strips.features, ways))

        after = strips.noise + self.residual(strips, orders, crops, lenders)

        terms = []
        for kind in range(2):
            new, old = (tile_errors(error, crops[kind], kind) for error in (after, strips.noise))
            harm = (new / old).log().relu().mean(1)
            terms.append((new.mean(1) / old.mean(1)).log() + HARM * harm)

        luma, chroma = (planes_of(strips.noise, kind).flatten(0, 1) for kind in range(2))
        y, u, v = (variance_error(x, orders, n) for n, x in enumerate((luma, *chroma.split(1, 1))))
        terms.append(y + (u + v) / 4)
        terms.append(self.spectrum_error(luma, orders, 0) + self.spectrum_error(chroma, orders, 1))

        is_centre = field(strips.luma[:, :, 0, 0, 0], "counts").flatten()
        return (torch.stack(terms) * is_centre).mean(1)
