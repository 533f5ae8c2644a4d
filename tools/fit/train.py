# SPDX-License-Identifier: LGPL-2.1-or-later
"""Gradient descent on the error of the aggregated picture."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from .collab import Clips, Collab, Spectra, fitted
from .groups import Groups
from .model import Model
from .rule import Weights, shrink
from .samples import Samples

CLIPS_PER_UPDATE = 4
RATE = 0.015
DISORDER_PENALTY = 5


def picture_error(clips: Clips, result: Tensor, counted: Tensor) -> Tensor:
    """Log of each clip's squared error, with a floor so that blank clips do not rule."""
    squares = ((result - clips.clean).square() * counted).sum((1, 2, 3))
    floor = 0.01 * clips.spectrum.square().mean((1, 2)) + 0.1
    return (squares / counted.sum((1, 2, 3)).clamp(min=1) + floor).log().mean()


def disorder(weights: Weights, spectra: Spectra) -> Tensor:
    """How far gains rise when strength does, at strengths from 0.1 to beyond 10."""

    def gain(s: Tensor) -> Tensor:
        p = None if spectra.p is None else spectra.p / s
        return shrink(weights, spectra.c / s, p, spectra.searched)[1]

    strength = (4.6 * torch.rand_like(spectra.searched) - 2.3).exp()
    return (gain(1.3 * strength) - gain(strength)).relu().mean()


def recorded(update: Callable[[], None]) -> Callable[[], None]:
    """On a GPU, an update costs less to replay than to launch."""
    if torch.get_default_device().type != "cuda":
        return update
    stream = torch.cuda.Stream()  # type: ignore[no-untyped-call]
    graph = torch.cuda.CUDAGraph()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        for _ in range(3):
            update()
    torch.cuda.synchronize()
    with torch.cuda.graph(graph, stream=stream):
        update()
    return graph.replay


def train(data: Samples, updates: int, piloted: bool) -> Weights:
    model, collab, rate = Model(piloted), Collab(piloted), torch.zeros(())
    optimiser = torch.optim.Adam(model.parameters(), rate, (0.9, 0.98), capturable=rate.is_cuda)

    def update() -> None:
        clips, groups, counted = data.pick(torch.randint(len(data.counted), (CLIPS_PER_UPDATE,)))
        weights, few = model.weights(), Groups(*(x[:, ::23] for x in groups))
        loss = picture_error(clips, collab.denoise(clips, groups, fitted(weights)), counted)
        loss += DISORDER_PENALTY * disorder(weights, collab.spectra(clips, few))
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(model.parameters(), 0.5)
        optimiser.step()

    run = recorded(update)
    for i in range(updates):
        rate.fill_(RATE * min((i + 1) / 30, 1 - i / updates))
        run()
    return {name: value.detach() for name, value in model.weights().items()}
