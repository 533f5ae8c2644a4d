# SPDX-License-Identifier: LGPL-2.1-or-later
"""Decodes training footage, or clips to score, into an archive. Needs ffmpeg on the path."""

import argparse
import gzip
import subprocess
from pathlib import Path
from tempfile import NamedTemporaryFile

import numpy as np
from numpy.typing import NDArray

from . import archive
from .scenes import FRAMES

Planes = NDArray[np.uint8]

OPENCV = "usr/share/doc/opencv-doc/"
PYTHON = "usr/lib/python3/dist-packages/"

# Path under the unpacked packages, reduced height, first frame of each excerpt.
VIDEOS = [
    (OPENCV + "examples/data/vtest.avi", 216, (20, 250, 500, 700)),
    (OPENCV + "examples/data/Megamind.avi", 192, (20, 60, 120, 170, 230)),
    (OPENCV + "opencv4/html/box.mp4.gz", 192, (40, 150, 260, 380)),
    (OPENCV + "opencv4/html/cup.mp4.gz", 160, (40, 140)),
    (PYTHON + "imageio/resources/images/cockatoo.mp4", 144, (10, 70, 130, 190, 250)),
    (PYTHON + "imageio/resources/images/realshort.mp4", 160, (2, 20)),
]
# Folder, name of a file in it with {} for the subject, subjects.
PHOTOS = [
    (OPENCV + "examples/data", "{}.jpg", "aloeL baboon building leuvenA home messi5 board"),
    (OPENCV + "examples/data", "{}.png", "graf1 rubberwhale1 chicky_512 sudoku"),
    (PYTHON + "skimage/data", "{}.png", "astronaut coffee chelsea motorcycle_left grass gravel"),
    ("usr/share/backgrounds/mate/nature", "{}.jpg", "Dune Garden LadyBird RainDrops TwoWings Wood"),
    ("usr/share/backgrounds", "{}_by_Aitzol_Berasategi.jpg", "aitzgorri life picosdeeuropa"),
    ("usr/share/backgrounds", "{}.jpg", "Bridge_by_Sander_Klootwijk Wine_by_Jakkub_Mede"),
    (
        "usr/share/wallpapers",
        "{}/contents/images/2560x1600.jpg",
        "Autumn BytheWater ColdRipple ColorfulCups EveningGlow FallenLeaf OneStandsOut Path",
    ),
]
PHOTO_HEIGHT = 384


def decode(path: Path, filters: str) -> Planes:
    """Runs a filter chain that ends in a single-plane or 4:4:4 format."""
    data = path.read_bytes()
    with NamedTemporaryFile(suffix=Path(path.name.removesuffix(".gz")).suffix) as file:
        file.write(gzip.decompress(data) if path.suffix == ".gz" else data)
        file.flush()
        command = ["ffmpeg", "-v", "fatal", "-i", file.name, "-vf", filters]
        command += ["-fps_mode", "passthrough", "-f", "yuv4mpegpipe", "-"]
        stream = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    header, body = stream.split(b"\n", 1)
    width, height = (int(field[1:]) for field in header.split()[1:3])
    planes, marker = 1 if b"Cmono" in header else 3, len(b"FRAME\n")
    frames = np.frombuffer(body, np.uint8).reshape(-1, marker + planes * height * width)
    return frames[:, marker:].reshape(-1, planes, height, width).swapaxes(0, 1)


def training(root: Path) -> dict[str, Planes]:
    """Luma and one chroma plane, reduced so that noise and compression vanish."""
    reduce = "scale=-2:{}:flags=lanczos,format=yuv444p"
    clips = {}
    for name, height, starts in VIDEOS:
        video = decode(root / name, reduce.format(height))
        for start in starts:
            clips[f"{Path(name).stem}-{start}"] = video[:2, start : start + FRAMES]
    for folder, pattern, subjects in PHOTOS:
        for i, subject in enumerate(subjects.split()):
            photo = decode(root / folder / pattern.format(subject), reduce.format(PHOTO_HEIGHT))
            clips[subject] = photo[[0, 1 + i % 2]]
    return clips


def scoring(folder: Path) -> dict[str, Planes]:
    """The Y and U planes of every 8-bit 4:2:0 clip in a folder, untouched."""
    return {
        f"{path.stem}.{plane}": decode(path, f"extractplanes={plane}")
        for path in sorted(folder.glob("*.mkv"))
        for plane in "yu"
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=("training", "scoring"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("archive", type=Path)
    args = parser.parse_args()
    archive.save(args.archive, (training if args.kind == "training" else scoring)(args.folder))


if __name__ == "__main__":
    main()
