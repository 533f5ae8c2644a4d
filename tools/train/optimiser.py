# SPDX-License-Identifier: LGPL-2.1-or-later
"""How weights are moved: by Muon in the hidden layers, and by AdamW elsewhere."""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch import Tensor, nn

from .graph import Graph

WEIGHT_DECAY = 0.03


def orthogonalised(matrices: Tensor) -> Tensor:
    """Takes all singular values near 1, by the Newton-Schulz iteration of the Muon optimiser."""
    x = matrices.bfloat16() if matrices.is_cuda else matrices
    x = x / (x.norm(dim=(1, 2), keepdim=True) + 1e-12)
    for _ in range(5):
        gram = x @ x.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        x = torch.baddbmm(x, polynomial, x, beta=3.4445)
    return x.float()


class Optimiser:
    """`rate` is a tensor, so that a CUDA graph sees it change."""

    def __init__(self, model: nn.Module, rate: Tensor) -> None:
        parameters = [*model.parameters()]
        networks = (module for module in model.modules() if isinstance(module, Graph))
        hidden = [p for n in networks for p in [p for p in n.parameters() if p.dim() == 4][:-1]]
        self.parameters, self.hidden, self.rate = parameters, hidden, rate
        others = [p for p in parameters if all(p is not h for h in hidden)]
        self.adam = torch.optim.AdamW(
            others, rate, (0.9, 0.98), weight_decay=0, capturable=rate.is_cuda, fused=True
        )
        # Zeros round the smaller matrices change nothing, and let all go through at once.
        sides = [(len(p), p[0].numel()) for p in hidden]
        rows, columns = map(max, zip(*sides))
        self.gradients = torch.zeros(len(hidden), rows, columns, device=rate.device)
        self.momenta = torch.zeros_like(self.gradients)
        scales = [0.2 * max(pair) ** 0.5 for pair in sides]
        self.scales = torch.tensor(scales, device=rate.device)[:, None, None]

    def corners(self, stack: Tensor) -> list[Tensor]:
        return [m[: len(p), : p[0].numel()].view(p.shape) for m, p in zip(stack, self.hidden)]

    def descend(self, loss: Tensor) -> None:
        for p in self.parameters:
            p.grad = None
        loss.backward()
        with torch.no_grad():
            torch.nn.utils.clip_grad_norm_(self.parameters, 1.0)
            for p in self.parameters:
                p.grad.nan_to_num_(0, 0, 0)
            self.adam.step()
            torch._foreach_copy_(self.corners(self.gradients), [p.grad for p in self.hidden])
            self.momenta.lerp_(self.gradients, 0.05)
            update = orthogonalised(self.gradients.lerp(self.momenta, 0.95)) * self.scales
            torch._foreach_mul_(self.hidden, 1 - self.rate * WEIGHT_DECAY)
            torch._foreach_add_(self.hidden, self.corners(update * -self.rate))


def as_graph(update: Callable[[], None]) -> Callable[[], None]:
    """The kernels of an update are so small that launching them one by one would take longer."""
    torch.backends.cudnn.benchmark = True
    torch.cuda.synchronize()
    with torch.cuda.stream(stream := torch.cuda.Stream()):
        for _ in range(3):
            update()
    torch.cuda.synchronize()
    with torch.cuda.graph(graph := torch.cuda.CUDAGraph(), stream=stream):
        update()

    def replay(keep: object = update) -> None:  # The graph uses its tensors, but holds none.
        graph.replay()

    return replay
