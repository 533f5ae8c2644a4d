# SPDX-License-Identifier: LGPL-2.1-or-later
"""The fitted shrink rules, as the shader applies them.

Coefficients are [group, m, u, v], in units of the noise's sigma; m = 0 is the members' mean.
c is the noisy group and p, in the second pass, the same group of the first pass's result.

A context network runs once for each (u, v). It gives the gain of m = 0, and biases a much
smaller network that gives the gains of m = 1..7.

Weights are named as in shrink_weights.glsl. A matrix is [output, input].
"""

import torch
from torch import Tensor

Weights = dict[str, Tensor]


def energy(x: Tensor) -> Tensor:
    return x.clamp(-4, 4).square()


def spatial_dc() -> Tensor:
    return (torch.arange(64) == 0).float().view(8, 8)


def box(e: Tensor) -> Tensor:
    """Mean over 3x3 in (u, v). The spatial DC is first zeroed, then the edges are replicated."""
    i = torch.arange(8)
    line = torch.stack([(i + d).clamp(0, 7)[:, None] == i for d in (-1, 0, 1)]).float().mean(0)
    return ((e * (1 - spatial_dc())).flatten(-2) @ torch.kron(line, line).T).view(e.shape)


def plane(e: Tensor) -> Tensor:
    """Mean over all 64 (u, v), with the spatial DC zeroed."""
    return (e * (1 - spatial_dc())).mean((2, 3), keepdim=True)


def first(x: Tensor) -> Tensor:
    return x[:, :1]


def rest(x: Tensor) -> Tensor:
    return x[:, 1:].mean(1, keepdim=True)


def features(
    w: Weights, c: Tensor, p: Tensor | None, searched: Tensor
) -> tuple[list[Tensor], list[Tensor]]:
    """The inputs of the context network, and those that differ with m.

    `searched` is the share of the seven other members that a search found: 0 when all lie on
    the track, 1 in a still and with grouping=best.
    """
    e = energy(c)
    near, whole = box(e), plane(e)
    context = [first(e), first(near), box(first(near)), first(whole)]  # 0..3
    context += [rest(e), rest(near), box(rest(near)), rest(whole)]  # 4..7
    context += [w["position"], spatial_dc(), searched]  # 8..10
    local = [e, near, whole]  # 0..2
    if p is not None:
        for x in energy(p), energy(c - p):
            near = box(x)
            context += [first(x), first(near), rest(x), rest(near)]  # 11..14, then 15..18
            local += [x, near]  # 3..4, then 5..6
        faint = p.abs().clamp(max=0.5)
        context += [first(faint)]  # 19
        local += [faint]  # 7
    return context, local


def stack(inputs: list[Tensor]) -> Tensor:
    return torch.stack([x.expand_as(inputs[0]) for x in inputs], 1)


def dense(matrix: Tensor, x: Tensor, bias: Tensor | None = None) -> Tensor:
    """Maps x [group, input, m, u, v] to [group, output, m, u, v]."""
    y = (matrix.expand(len(x), -1, -1) @ x.flatten(2)).view(len(x), -1, *x.shape[2:])
    return y if bias is None else y + bias.view(-1, 1, 1, 1)


def shrink(w: Weights, c: Tensor, p: Tensor | None, searched: Tensor) -> tuple[Tensor, Tensor]:
    """The estimate of the clean coefficients, and the gain g that it gives to c."""
    context, local = features(w, c, p, searched)

    z = dense(w["context"], stack(context), w["context_bias"]).relu()
    out_first = dense(w["first"], z, w["first_bias"])

    link = dense(w["link"], z) + w["local_bias"].T[..., None, None]  # local_bias is [m - 1, unit]
    h = (dense(w["local"], stack([x[:, 1:] for x in local])) + link).relu()
    out_rest = dense(w["rest"], h, w["rest_bias"])

    out = torch.cat([out_first, out_rest], 2).clamp(0, 1)
    group_dc = (torch.arange(512) == 0).view(8, 8, 8)
    g = torch.maximum(out[:, 0], (c.abs() - 5).clamp(0, 1)).masked_fill(group_dc, 1)
    return (g * c if p is None else g * c + (1 - g) * out[:, 1] * p), g


def member_weights(w: Weights, g: Tensor) -> Tensor:
    """Aggregation weights [group, member] in 1/255..1, from the variance each member keeps."""
    kept, k = g.square().sum((2, 3)), torch.arange(8)
    half, pair = kept.index_select(1, 2 + k // 4), kept.index_select(1, 4 + k // 2)
    variance = kept[:, :1] + kept[:, 1:2] + 2 * half + 4 * pair
    return (-w["power"] * variance.log()).exp().clamp(min=1 / 255)
