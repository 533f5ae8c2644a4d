# SPDX-License-Identifier: LGPL-2.1-or-later
"""Reads the folder that footage.py prepares."""

from __future__ import annotations

import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from .coding import run
from .dice import Dice
from .footage import EXCERPT


@dataclass(frozen=True)
class Sources:
    """Each is uint8 [frame, RGB, row, column]; a page has one channel, the opacity of its text."""

    excerpts: list[Tensor]
    photos: list[Tensor]
    pages: list[Tensor]
    weights: list[float]  # How often to choose each photograph; detailed ones teach more.

    def photo(self, dice: Dice) -> Tensor:
        return dice.choices(self.photos, self.weights)[0]


def read_image(path: Path) -> Tensor:
    image = Image.open(path).convert("L" if path.suffix == ".png" else "RGB")
    return torch.from_numpy(np.atleast_3d(np.array(image))).permute(2, 0, 1)[None].contiguous()


def read_video(path: Path, ffmpeg: str) -> Tensor:
    with tempfile.TemporaryDirectory() as folder:
        decoded = Path(folder, "video.y4m")
        run(ffmpeg, ["-i", str(path), "-pix_fmt", "yuv444p", "-f", "yuv4mpegpipe", str(decoded)])
        header, body = decoded.read_bytes().split(b"\n", 1)
    width, height = (int(field[1:]) for field in header.split()[1:3])
    marker = len(b"FRAME\n")
    frames = np.frombuffer(body, np.uint8).reshape(-1, marker + 3 * height * width)
    return torch.from_numpy(frames[:, marker:].copy()).view(-1, 3, height, width)


def to_rgb(video: Tensor) -> Tensor:
    """Takes all video for BT.709 of limited range; another matrix only shifts hues a little."""
    y, u, v = video.float().unbind(1)
    y, u, v = (y - 16) / 219, (u - 128) / 224, (v - 128) / 224
    rgb = torch.stack([y + 1.5748 * v, y - 0.1873 * u - 0.4681 * v, y + 1.8556 * u], 1)
    return (255 * rgb).round_().clamp_(0, 255).to(torch.uint8)


def load(folder: Path, ffmpeg: str, device: torch.device) -> Sources:
    paths = {kind: sorted(folder.glob(f"*.{kind}")) for kind in ("mkv", "jpg", "png")}
    for kind, found in paths.items():
        if not found:
            raise FileNotFoundError(
                f"{folder} has no .{kind} files; see docs/contributing/training.md"
            )
    with ThreadPoolExecutor() as pool:
        videos = pool.map(lambda path: read_video(path, ffmpeg), paths["mkv"])
        photos, pages = (list(pool.map(read_image, paths[kind])) for kind in ("jpg", "png"))
        excerpts = (part for video in videos for part in video.to(device).split(EXCERPT))
        return Sources(
            excerpts=[to_rgb(part) for part in excerpts if len(part) == EXCERPT],
            photos=[photo.to(device) for photo in photos],
            pages=[page.to(device) for page in pages],
            weights=[float(photo[0, 1].float().diff().abs().mean()) ** 0.6 for photo in photos],
        )
