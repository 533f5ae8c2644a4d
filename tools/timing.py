"""Times a filter on the speed clip."""

from __future__ import annotations

import math
import re
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from statistics import median

from command import FFmpeg, Output
from speed_clip import FRAMES

CACHE_VARIABLES = ("XDG_CACHE_HOME", "__GL_SHADER_DISK_CACHE_PATH", "MESA_SHADER_CACHE_DIR")
STARTUP_TRIALS = 3


class Route(Enum):
    RESIDENT = "resident"  # uploaded once, then repeated on the GPU
    TRANSFER = "hwupload, hwdownload"
    SOFTWARE = "software"  # the filter moves the frames itself


@dataclass(frozen=True)
class Job:
    ffmpeg: FFmpeg
    clip: Path
    pixel_format: str
    route: Route
    chain: str

    def graph(self, frames: int) -> str:
        convert = f"format={self.pixel_format}"
        repeat = f"loop={math.ceil(frames / FRAMES)}:{FRAMES},trim=end_frame={frames}"
        if self.route is Route.SOFTWARE:
            return f"{convert},{repeat},{self.chain}"
        if self.route is Route.TRANSFER:
            return f"{convert},{repeat},hwupload,{self.chain},hwdownload,{convert}"
        # Downloading the last frame keeps the clock running until the GPU is done.
        last = f"trim=start_frame={frames - 1}"
        return f"{convert},hwupload,{repeat},{self.chain},{last},hwdownload,{convert}"

    def run(self, frames: int, muxer: str = "null", env: Mapping[str, str] | None = None) -> Output:
        device = () if self.route is Route.SOFTWARE else ("-init_hw_device", "vulkan")
        source = ("-benchmark", *device, "-i", f"file:{self.clip}", "-vf", self.graph(frames))
        sink = ("-abort_on", "empty_output", "-fps_mode", "passthrough", "-f", muxer, "-")
        return self.ffmpeg(*source, *sink, env=env)

    def seconds(self, frames: int) -> float:
        """By ffmpeg's own clock, which leaves out the jitter of opening the device."""
        return float(re.findall(r"bench: .*rtime=([\d.]+)s", self.run(frames).log)[-1])


def throughput(job: Job, seconds: float) -> tuple[float, int]:
    """Frames a second from two run lengths about `seconds` apart, and the longer length."""
    short = min(job.seconds(FRAMES) for _ in range(2))  # the first run fills the shader caches
    loops = math.ceil(seconds / max(short, 0.05))
    while True:
        frames = (1 + loops) * FRAMES
        extra = job.seconds(frames) - short
        if extra >= 0.7 * seconds:
            return loops * FRAMES / extra, frames
        loops = math.ceil(loops * seconds / max(extra, seconds / 20))


def profile(job: Job, frames: int) -> list[str]:
    """What a filter with profile=1 logs: the time of each kernel, and its memory."""
    return [" ".join(line.split()) for line in re.findall(r"profile: (.*)", job.run(frames).log)]


def startup(job: Job) -> tuple[float, float]:
    """Seconds that the whole process takes for one frame, with cold and with warm caches."""

    def timed(folder: str) -> float:
        start = time.perf_counter()
        job.run(1, env=dict.fromkeys(CACHE_VARIABLES, folder))
        return time.perf_counter() - start

    cold, warm = [], []
    for _ in range(STARTUP_TRIALS):
        with tempfile.TemporaryDirectory() as folder:
            cold.append(timed(folder))
            warm.append(timed(folder))
    return median(cold), median(warm)
