# SPDX-License-Identifier: LGPL-2.1-or-later
"""Trains the networks on random crops of the examples."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from ..graph import Graph
from .examples import QUADS, Examples
from .network import INPUT, mix, outputs_of, prepare
from .variations import Variations

BATCH, SIDE = 48, 64  # crops, and quads along each side of one
WARM_UP, WEIGHT_DECAY = 300, 0.03

# The loss is the logarithm of a crop's squared error plus a floor, as PSNR is averaged over clips.
FLOOR = (0.4, 0.2)  # luma, chroma
CHROMA = 0.8

# A tile of this many quads that comes out worse than it went in counts this much more.
TILE, HARM = 16, 1.25

# Harm counts this many times over where the input has no more than this variance of noise.
CARE, CLEAN_VARIANCE = 4.0, 0.3

# A pupil is also drawn to its teacher's answer, which scatters far less than the right one does.
TEACHING = 1.0


@dataclass(frozen=True)
class Batch:
    features: Tensor
    luma: Tensor
    chroma: Tensor
    figures: Tensor
    units: Tensor
    wanted: Tensor


def draw(examples: Examples, variations: Variations) -> Batch:
    device = examples.evidence.device
    n = (torch.rand(BATCH, device=device) * (examples.count - 0.5)).long()
    ways = variations.draw(BATCH)
    y, x = (
        places + torch.randint(QUADS - SIDE + 1, (BATCH, 1, 1), device=device)
        for places in variations.places(ways, SIDE)
    )
    crop = (n[:, None, None], y, x)
    evidence, wanted, figures, units = variations.apply(
        ways, examples.evidence[crop], examples.wanted[crop], examples.figures[n], examples.units[n]
    )
    return Batch(*prepare(evidence, units), figures, units, wanted)


def tile_errors(error: Tensor) -> Tensor:
    """[crop, luma or chroma, tile]"""
    squares = error.square()
    both = torch.stack([squares[..., :4].mean(-1) + FLOOR[0], squares[..., 4:].mean(-1) + FLOOR[1]])
    return functional.avg_pool2d(both, TILE).flatten(2).transpose(0, 1)


def change_of(network: Graph, batch: Batch) -> Tensor:
    with torch.autocast(batch.features.device.type, torch.bfloat16, cache_enabled=False):
        outputs = outputs_of(network, batch.features, batch.figures)
    return mix(outputs.float(), batch.luma, batch.chroma, batch.units)


def loss_of(change: Tensor, batch: Batch, taught: Tensor | None) -> Tensor:
    after, before = tile_errors(change - batch.wanted), tile_errors(batch.wanted)
    harm = functional.relu((after / before).log()).mean(2)
    noise = batch.luma[..., INPUT, :] - batch.wanted[..., :4]
    clean = noise.square().mean((1, 2, 3)) < CLEAN_VARIANCE
    care = torch.where(clean, CARE, 1)[:, None]
    loss = (after.mean(2) / before.mean(2)).log() + HARM * care * harm
    if taught is not None:
        loss = loss + TEACHING * tile_errors(change - taught).mean(2) / after.mean(2).detach()
    luma, chroma = loss.mean(0)
    return luma + CHROMA * chroma


def orthogonalised(matrices: Tensor) -> Tensor:
    """Takes all singular values near 1, by the Newton-Schulz iteration of the Muon optimiser."""
    x = matrices.bfloat16()
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        gram = x @ x.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        x = torch.baddbmm(x, polynomial, x, beta=3.4445)
    return x.float()


class Learner:
    """Muon moves the weights of the 3x3 layers, and AdamW all others."""

    def __init__(self, network: Graph, rate: Tensor) -> None:
        self.network, self.rate = network, rate
        self.blocks = [p for p in network.parameters() if p.dim() == 4 and p.shape[-1] == 3]
        others = [p for p in network.parameters() if p.dim() != 4 or p.shape[-1] != 3]
        self.adam = torch.optim.AdamW(
            others, rate, (0.9, 0.98), weight_decay=0.01, capturable=rate.is_cuda, fused=True
        )
        # Zeros round the smaller matrices change nothing, and let all go through at once.
        widest = max(len(p) for p in self.blocks)
        self.gradients = torch.zeros(len(self.blocks), widest, 9 * widest, device=rate.device)
        self.momenta = torch.zeros_like(self.gradients)
        self.scales = torch.tensor(
            [0.2 * p[0].numel() ** 0.5 for p in self.blocks], device=rate.device
        )[:, None, None]
        self.loss = torch.zeros((), device=rate.device)

    def corners(self, stack: Tensor) -> list[Tensor]:
        return [
            matrix[: len(p), : p[0].numel()].unflatten(1, (3, 3, -1)).permute(0, 3, 1, 2)
            for matrix, p in zip(stack, self.blocks)
        ]

    def learn(self, batch: Batch, taught: Tensor | None) -> Tensor:
        """Returns the network's answer."""
        self.network.zero_grad()
        change = change_of(self.network, batch)
        loss = loss_of(change, batch, taught)
        loss.backward()
        with torch.no_grad():
            self.loss.lerp_(loss, 0.002)
            nn.utils.clip_grad_norm_(self.network.parameters(), 1.0)
            self.adam.step()
            torch._foreach_copy_(self.corners(self.gradients), [p.grad for p in self.blocks])
            self.momenta.lerp_(self.gradients, 0.05)
            update = orthogonalised(self.gradients.lerp(self.momenta, 0.95)) * self.scales
            torch._foreach_mul_(self.blocks, 1 - self.rate * WEIGHT_DECAY)
            torch._foreach_add_(self.blocks, self.corners(update * -self.rate))
        return change.detach()


def as_graph(update: Callable[[], None]) -> Callable[[], None]:
    """The kernels of an update are so small that launching them one by one would take longer."""
    torch.backends.cudnn.benchmark = True
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(3):
            update()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        update()
    return graph.replay


def train(
    networks: Sequence[Graph],
    examples: Examples,
    feed: Callable[[float], None],
    save: Callable[[], None],
    seconds: float,
    peak_rate: float,
) -> None:
    """The first network teaches the others.

    `feed` may add examples between updates. It is told the share of the time that has gone.
    `save` is called after each tenth of the time, and at the end.
    """
    device = examples.evidence.device
    rate = torch.zeros((), device=device)
    learners = [Learner(n.to(device, memory_format=torch.channels_last), rate) for n in networks]
    variations = Variations(device)

    def learn() -> None:
        batch = draw(examples, variations)
        taught = learners[0].learn(batch, None)
        for pupil in learners[1:]:
            pupil.learn(batch, taught)

    update = as_graph(learn) if rate.is_cuda else learn
    start, updates, tenth = time.monotonic(), 0, 1
    while (done := (time.monotonic() - start) / seconds) < 1:
        rate.fill_(peak_rate * min((updates + 10) / WARM_UP, 1, (1 - done) / 0.6))
        for _ in range(10 if rate.is_cuda else 1):
            update()
            updates += 1
        loss = learners[0].loss.item()
        if done * 10 + 0.05 >= tenth:
            print(f"{updates} updates on {examples.added} examples: loss {loss:.4f}", flush=True)
            tenth += 1
            save()
        feed(done)
    save()
