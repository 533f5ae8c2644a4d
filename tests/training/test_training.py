# SPDX-License-Identifier: LGPL-2.1-or-later
"""The training tool runs, and its model of the filter gives the filter's own pixels."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
import torch
from PIL import Image

from tools.train import reels
from tools.train.__main__ import COURSES
from tools.train.average import average
from tools.train.course import ROOT, digest
from tools.train.scenes import footage
from tools.train.scenes.dice import Dice
from tools.train.scenes.mix import FRAMES, Scene
from tools.train.scenes.picture import SIDE, split
from tools.train.steer import examples, layout, loss

CAPTURE, ENCODER = Path(os.environ["CAPTURE"]), os.environ["ENCODER"]
CPU = torch.device("cpu")


def write_sources(folder):
    rng = np.random.default_rng(1)
    picture = Image.fromarray(rng.integers(256, size=(60, 60, 3), dtype=np.uint8))
    picture.resize((400, 400), Image.Resampling.BICUBIC).save(folder / "photo.jpg")
    Image.fromarray(np.kron(rng.random((100, 100)) < 0.2, np.ones((8, 8), bool))).save(
        folder / "page.png"
    )
    video = f"-v error -f lavfi -i testsrc2=s=256x256 -frames:v {footage.EXCERPT} -c:v ffv1"
    subprocess.run([ENCODER, *video.split(), folder / "video.mkv"], check=True)


def noisy_scene():
    """It sways by under a pixel, so that all the patches on a crop come from that crop.

    The first frames are in a dimmer light, and the last ones fade. The light wavers too,
    so that no picture is like enough to its neighbours to borrow their orders.
    """
    dice = Dice(1, CPU)
    planes = [128 + 25 * dice.field((1, side, side), 2.5) for side in (SIDE, SIDE // 2, SIDE // 2)]
    sway = 0.5 + 0.5 * torch.arange(FRAMES).sin()[:, None, None]
    clean = [p.lerp(p.roll(1, 2), sway / (1 + (i > 0))) for i, p in enumerate(planes)]
    frame = torch.arange(FRAMES)[:, None, None]
    fade = (0.8 * (FRAMES - frame) / 3).clamp(0.5, 1)
    light = torch.where(frame < 3, 0.5, 1) * (1 - 0.1 * (frame % 3))
    clean = [p * fade * light for p in clean]
    grain = [6 * fade * dice.field(p.shape, 0.6 + i / 2) for i, p in enumerate(clean)]
    noisy = [(p + n).round() for p, n in zip(clean, grain)]
    return Scene(clean, noisy, "film")


def filtered(noisy, options):
    raw = f"-f rawvideo -pix_fmt yuv420p10 -s {SIDE}x{SIDE}".split()
    command = ["ffmpeg", "-v", "error", *raw, "-i", "-", "-vf", f"avdenoise_vulkan={options}"]
    data = (reels.DEEP * noisy).short().numpy().tobytes()
    out = subprocess.run([*command, *raw, "-"], input=data, stdout=subprocess.PIPE, check=True)
    return torch.tensor(np.frombuffer(out.stdout, "<i2")).view(noisy.shape) / reels.DEEP


class Training(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def check_training(self, name):
        course, out = COURSES[name], self.folder / "out"
        write_sources(self.folder)
        tiny = "--updates 3 --batch 2 --room 8 --reel 1 --reels 1 --ahead 1 --fresh 0 --rate 10"
        tool = [sys.executable, "-B", "-m", "tools.train", name, self.folder, out, *tiny.split()]
        tool += ["--seed", "1", "--start", ROOT, "--capture", CAPTURE, "--encoder", ENCODER]
        subprocess.run(tool, check=True)

        *earlier, run = course.runs(out)
        self.assertEqual(earlier, course.runs(ROOT))
        self.assertEqual(run["updates"], 3)
        self.assertTrue(np.isfinite([*run["loss"].values()]).all())
        before, after = self.checked_digests(course, ROOT), self.checked_digests(course, out)
        self.assertFalse(before & after, "a file has not changed")

    def checked_digests(self, course, folder):
        """The files are those of the manifest, and a model that reads them writes them again."""
        files = course.contents(course.model(folder))
        digests = json.loads((folder / course.manifest).read_text())["sha256"]
        for path, data in files.items():
            self.assertEqual(digests[path.name], digest([data]))
            self.assertEqual(digests[path.name], digest([(folder / path).read_bytes()]))
        return {*digests.values()}

    def test_steering_learns_and_says_how(self):
        self.check_training("steer")

    def test_polish_learns_and_says_how(self):
        self.check_training("polish")

    def test_a_mean_of_weights_says_how(self):
        course = COURSES["steer"]
        course.write(self.folder / "new", course.model(None), [])
        average(course, {self.folder / "new": 0.25, ROOT: 0.75}, self.folder / "mean")

        self.checked_digests(course, self.folder / "mean")
        *runs, last = course.runs(self.folder / "mean")
        self.assertEqual(runs, course.runs(ROOT))
        self.assertEqual(last["mean_of"][1], {"after_runs": len(runs), "share": 0.75})
        new, old, mean = (
            course.model(folder).network.steps[0].weight
            for folder in (self.folder / "new", ROOT, self.folder / "mean")
        )
        torch.testing.assert_close(mean, new.lerp(old, 0.75), atol=2e-3, rtol=2e-3)

    @torch.no_grad()
    def test_the_model_gives_what_the_filter_does(self):
        course, store = COURSES["steer"], examples.Examples(2, CPU)
        sweeps = course.options[:2]
        for options in sweeps:
            reels.save([noisy_scene()], self.folder / "reel")
            store.add(reels.capture(CAPTURE / "capture-steer", [self.folder / "reel"], options))

        model = course.model(ROOT)
        ways, _, _ = model.draw(2)
        ways = ways._replace(mirror=0 * ways.mirror, gains=ways.gains**0, shifts=0 * ways.shifts)
        strips = model.variations.scaled(store.draw(2), ways)
        for gain in examples.gains(strips.luma):
            self.assertGreater(((gain - 0.6).abs() < 0.25).float().mean(), 0.02)
        orders = layout.by_planes(model.variations.run(model.network, strips.features, ways))
        own = torch.arange(FRAMES).expand(2, -1)
        residuals = model.residual(strips, orders, torch.full((2, 2, 2), 4), own)

        for options, noisy, residual in zip(sweeps, strips.noisy, residuals):
            real = split(filtered(noisy, options) - noisy)
            for plane, (ours, theirs) in enumerate(zip(split(residual), real)):
                inner = (..., *2 * [slice(28, 20 + loss.CROP_SIDE[plane > 0])])
                self.assertGreater(theirs[inner].std(), 2)
                self.assertLess((ours - theirs)[inner].std((1, 2)).mean(), 0.15, options)


if __name__ == "__main__":
    unittest.main()
