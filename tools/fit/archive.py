# SPDX-License-Identifier: LGPL-2.1-or-later
"""A file of named 8-bit clips, each [plane, frame, row, column]."""

from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor


def save(path: Path, clips: dict[str, NDArray[np.uint8]]) -> None:
    """Stores differences along rows, which compress far better than samples."""
    deltas = {k: np.diff(v, prepend=np.uint8(0)) for k, v in clips.items()}
    np.savez_compressed(path, allow_pickle=False, **deltas)


def load(path: Path) -> dict[str, Tensor]:
    with np.load(path) as deltas:
        return {k: torch.tensor(v.cumsum(-1, dtype=np.uint8)).float() for k, v in deltas.items()}
