# SPDX-License-Identifier: LGPL-2.1-or-later
"""The fitted shrink rules, as shaders/collab/shrink_fitted.glsl applies them.

Coefficients are [plane of the Haar transform, group, frequency], in sigmas. Plane 0 is the mean of
the members, and the rest are their differences, from coarse to fine.

The trunk is a network that runs once for each frequency, with hints from steering. It gives the
gain of the mean, and biases the branch: a much smaller one that gives the gain of each difference.
The second sweep's rule also sees the pilot, and makes up from that a share of what it takes.
shaders/collab/shrink_inputs.h names the inputs. A matrix is [output, input].
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from .layout import COEFFS, PATCH

MAX_MAGNITUDE, MAX_FAINT, KEEP_FROM = 4.0, 0.5, 5.0
ALIGNED = 16  # Matrix units want their sides so.
MOST_PARTS = 1536

NAMES = ("first", "second")
ARRAY = r"const float {}_(\w+)\[([\d *]+)\] = \{{([^}}]*)\}};"


def box_matrix() -> Tensor:
    """Takes the mean over 3x3 frequencies, with the DC zeroed and the edges repeated."""
    i = torch.arange(PATCH)
    line = torch.stack([(i + d).clamp(0, PATCH - 1)[:, None] == i for d in (-1, 0, 1)])
    line = line.float().mean(0)
    return torch.kron(line, line).T * (torch.arange(COEFFS) > 0)[:, None]


def dense(x: Tensor, matrix: Tensor) -> Tensor:
    """Of [part, input, item]. In one part, few cores would share the sum of the gradient."""
    outputs, inputs = matrix.shape
    matrix = functional.pad(matrix, (0, -inputs % ALIGNED, 0, -outputs % ALIGNED))
    x = functional.pad(x, (0, 0, 0, -inputs % ALIGNED))
    return torch.bmm(matrix.expand(len(x), -1, -1), x)[:, :outputs]


def energy(x: Tensor) -> Tensor:
    return x.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE).square()


def weighed(factors: Tensor, terms: list[Tensor]) -> Tensor:
    return sum(factor * term for factor, term in zip(factors, terms))


class Rule(nn.Module):
    def __init__(self, weights: dict[str, Tensor]) -> None:
        super().__init__()
        self.weights = nn.ParameterDict(weights)
        self.register_buffer("box", box_matrix(), persistent=False)

    def forward(
        self, c: Tensor, pilot: Tensor | None, hints: Tensor, searched: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Gives the change to the coefficients, and the share of each member [member, group].

        `searched` is the share of the other members that lie in the reference's own picture.
        """
        w, is_dc = self.weights, torch.arange(COEFFS, device=c.device) == 0
        own = energy(c)
        near, whole = own @ self.box, (own * ~is_dc).mean(2, keepdim=True)
        rest_near = near[1:].mean(0)

        inputs = [own[0], near[0], near[0] @ self.box, whole[0]]
        inputs += [own[1:].mean(0), rest_near, rest_near @ self.box, whole[1:].mean(0)]
        inputs += [w["position"].flatten(), is_dc.float(), searched[:, None]]
        particulars = [own[1:], near[1:], whole[1:]]
        if pilot is not None:
            for alone in (energy(pilot), energy(c - pilot)):
                boxed = alone @ self.box
                inputs += [alone[0], boxed[0], alone[1:].mean(0), boxed[1:].mean(0)]
                particulars += [alone[1:], boxed[1:]]
            faint = pilot.abs().clamp(max=MAX_FAINT)
            inputs.append(faint[0])
            particulars.append(faint[1:])
        inputs += [*hints.T[..., None], torch.ones_like(own[0])]

        first = torch.cat([w["trunk"], w["hints"], w["trunk_bias"][:, None]], 1)
        parts = math.gcd(own[0].numel(), MOST_PARTS)
        stack = torch.stack([x.expand_as(own[0]).reshape(parts, -1) for x in inputs], 1)
        last = dense(dense(stack, first).relu(), torch.cat([w["mean"], w["link"]]))
        results = [x.reshape(-1, COEFFS) for x in last.unbind(1)]
        of_mean, links = results[: len(w["mean"])], results[len(w["mean"]) :]

        units = [
            (link + bias[:, None, None] + weighed(factors, particulars)).relu()
            for link, factors, bias in zip(links, w["branch"], w["branch_bias"].T)
        ]
        gain, *made_up = (
            torch.cat([(x + w["mean_bias"][i])[None], w["rest_bias"][i] + weighed(rest, units)])
            for i, (x, rest) in enumerate(zip(of_mean, w["rest"]))
        )
        of_group = is_dc & (torch.arange(len(c), device=c.device) == 0)[:, None, None]
        gain = torch.maximum(torch.where(of_group, 1, gain), c.abs() - KEEP_FROM).clamp(0, 1)
        target = -c if pilot is None else made_up[0].clamp(0, 1) * pilot - c

        kept = gain.square().sum(2)
        halves, pairs = kept[2:4].repeat_interleave(4, 0), kept[4:].repeat_interleave(2, 0)
        variance = kept[0] + kept[1] + 2 * halves + 4 * pairs
        return (1 - gain) * target, (-w["power"] * variance.log()).exp()


def read(path: Path) -> list[Rule]:
    """The rule of each sweep, from a file that to_glsl() wrote."""

    def weights(prefix: str) -> Iterable[tuple[str, Tensor]]:
        for name, shape, numbers in re.findall(ARRAY.format(prefix), path.read_text()):
            values = torch.tensor([float(x) for x in numbers.replace(",", " ").split()])
            yield name, values.view([int(x) for x in shape.split("*")])

    return [Rule(dict(weights(prefix))) for prefix in NAMES]


def to_glsl(rules: Iterable[Rule]) -> str:
    text = "/* Generated by tools/train/steer: do not edit. The tests also compile it as C. */\n"
    for prefix, rule in zip(NAMES, rules):
        for name, values in sorted(rule.weights.items()):
            rows = (part for row in values.reshape(-1, values.shape[-1]) for part in row.split(8))
            text += f"\nconst float {prefix}_{name}[{' * '.join(map(str, values.shape))}] = {{\n"
            text += "".join("   " + "".join(f"{x:10.5f}," for x in r.tolist()) + "\n" for r in rows)
            text += "};\n"
    return text
