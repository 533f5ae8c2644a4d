# SPDX-License-Identifier: LGPL-2.1-or-later
"""Short clean clips: crops of footage, and photographs set in motion."""

import math
import random

import torch
from torch import Tensor
from torch.nn import functional as F

FRAMES = 12
SIZE = 96


def log_uniform(low: float, high: float) -> float:
    return math.exp(random.uniform(math.log(low), math.log(high)))


def chance(p: float) -> bool:
    return random.random() < p


def smooth_noise(channels: int, times: int, cells: int) -> Tensor:
    """Random values [channel, frame, row, column] through a lattice of the given density."""
    lattice = torch.randn(channels, times, cells, cells)
    planes = F.interpolate(lattice, (SIZE, SIZE), mode="bicubic", align_corners=True)
    clip = F.interpolate(planes[None], (FRAMES, SIZE, SIZE), mode="trilinear", align_corners=True)
    return clip[0]


def trajectory(speed: float) -> Tensor:
    """Where each pixel lies in a moving layer, as a complex number [frame, row, column]."""
    axis = torch.arange(SIZE) - SIZE / 2
    t = (torch.arange(FRAMES) - FRAMES / 2)[:, None, None]
    pan, zoom_and_turn = torch.randn(2, dtype=torch.complex64) * speed
    shake = torch.randn(FRAMES, 1, 1, dtype=torch.complex64).cumsum(0) * speed * 0.2
    z = (axis + 1j * axis[:, None]) * (1 + t * zoom_and_turn * log_uniform(5e-4, 8e-3))
    z = z + t * pan + shake
    if speed and chance(0.5):  # parallax, cloth, water
        bend = smooth_noise(2, random.choice((2, 2, 3, 6)), random.choice((3, 5, 8, 14)))
        z = z + torch.complex(bend[0], bend[1]) * log_uniform(0.3, 4)
    return torch.as_tensor(z)


def sample(image: Tensor, z: Tensor) -> Tensor:
    """Reads image [plane, row, column] at offsets z from a random point of it."""
    height, width = image.shape[1:]
    x = z.real * 2 / width + random.uniform(-0.7, 0.7)
    y = z.imag * 2 / height + random.uniform(-0.6, 0.6)
    grid = torch.stack([x, y], -1).view(1, -1, SIZE, 2)
    read = F.grid_sample(image[None], grid, "bicubic", "reflection", align_corners=False)
    return read.view(-1, FRAMES, SIZE, SIZE)


def layer(photos: list[Tensor], z: Tensor) -> Tensor:
    """Scales above 1 alias a little, as cameras do."""
    scale = log_uniform(0.7, 1.6)
    tilt = complex(math.e ** (1j * random.gauss(0, 0.1)))
    return sample(random.choice(photos)[:, 0], z * scale * tilt)


def animate(photos: list[Tensor]) -> Tensor:
    speed = 0 if chance(0.15) else log_uniform(0.2, 4)
    clip = layer(photos, trajectory(speed))
    for _ in range(random.choice((0, 0, 1, 1, 2))):
        z = trajectory(log_uniform(0.5, 5))
        outline = sample(torch.randn(1, 24, 24), z / log_uniform(12, 50))
        cover = ((outline - 0.5) * log_uniform(5, 40)).clamp(0, 1)
        if chance(0.25):  # shadows, reflections, faint objects
            cover = cover * log_uniform(0.05, 0.6)
        clip = clip.lerp(layer(photos, z), cover)
    if chance(0.15):  # texture that changes where it stands
        detail = smooth_noise(1, random.choice((3, 6, 12)), random.choice((12, 24, 48)))
        clip[:1] += detail * smooth_noise(1, 1, 4).clamp(0, 1) * log_uniform(2, 15)
    return clip


def crop(video: Tensor) -> Tensor:
    y, x = (random.randrange(side - SIZE + 1) for side in video.shape[2:])
    return video[..., y : y + SIZE, x : x + SIZE]


def scene(sources: list[Tensor]) -> Tensor:
    """Luma and chroma [plane, frame, row, column], in whole 8-bit codes."""
    if chance(0.3):
        clip = crop(random.choice([s for s in sources if s.shape[1] > 1]))
    else:
        clip = animate([s for s in sources if s.shape[1] == 1])
    clip = clip.flip([axis for axis in (1, 2, 3) if chance(0.5)])
    if chance(0.3):
        clip = clip.mT
    clip = 128 + (clip - 128) * random.uniform(0.6, 1.1)
    if chance(0.15):  # fades and flicker
        drift = torch.randn(FRAMES, 1, 1) + random.gauss(0, 1)
        clip[0] *= (drift.cumsum(0) * log_uniform(0.002, 0.03)).exp()
    if chance(0.5):  # no real picture is quite free of noise
        clip = clip + torch.randn(clip.shape) * log_uniform(0.3, 1.2)
    return clip.round().clamp(0, 255)
