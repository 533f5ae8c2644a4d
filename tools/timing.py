"""Times a filter on the speed clip."""

from __future__ import annotations

import math
import re
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path
from statistics import median

from command import FFmpeg, Output
from speed_clip import FRAMES

CACHE_VARIABLES = ("XDG_CACHE_HOME", "__GL_SHADER_DISK_CACHE_PATH", "MESA_SHADER_CACHE_DIR")
STARTUP_TRIALS = 3

# FFmpeg's decoder has hung on NVIDIA's driver with more threads.
DECODE_ON_GPU = ("-hwaccel", "vulkan", "-hwaccel_output_format", "vulkan", "-threads", "1")


class Route(Enum):
    RESIDENT = "resident"  # uploaded once, then repeated on the GPU
    TRANSFER = "hwupload, hwdownload"
    SOFTWARE = "software"  # the filter moves the frames itself
    DECODED = "decoded on the GPU"  # the clip is a raw H.264 stream


def stream_hashes(table: Output, stream: int) -> list[str]:
    """Those of one stream's frames, from the output of the framecrc muxer."""
    return re.findall(rf"^{stream},.* (0x\w+)$", table.data.decode(), re.MULTILINE)


@dataclass(frozen=True)
class Job:
    ffmpeg: FFmpeg
    clip: Path
    pixel_format: str
    route: Route
    chain: str

    def graph(self, frames: int, probe: str = "null", first: int = 0) -> str:
        """Where the route keeps frames on the GPU, those before `first` are not downloaded."""
        convert = f"format={self.pixel_format}"
        trim = f"trim=end_frame={frames}"
        repeat = f"loop={math.ceil(frames / FRAMES)}:{FRAMES},{trim}"
        if self.route is Route.SOFTWARE:
            return f"{convert},{repeat},{self.chain},{probe}"
        if self.route is Route.TRANSFER:
            return f"{convert},{repeat},hwupload,{self.chain},hwdownload,{convert},{probe}"
        source = trim if self.route is Route.DECODED else f"{convert},hwupload,{repeat}"
        return f"{source},{self.chain},{probe},trim=start_frame={first},hwdownload,{convert}"

    def run(
        self,
        frames: int,
        muxer: str = "null",
        env: Mapping[str, str] | None = None,
        probe: str = "null",
    ) -> Output:
        """The probe is a filter that sees every frame that comes out."""
        with tempfile.NamedTemporaryFile(suffix=".h264") as stream:
            source: tuple[str, ...] = ("-i", f"file:{self.clip}")
            if self.route is Route.DECODED:
                # With -stream_loop, the decoder would be drained at every turn.
                stream.writelines([self.clip.read_bytes()] * math.ceil(frames / FRAMES))
                stream.flush()
                source = (*DECODE_ON_GPU, "-i", f"file:{stream.name}")
            device = () if self.route is Route.SOFTWARE else ("-init_hw_device", "vulkan")
            sink = ("-abort_on", "empty_output", "-fps_mode", "passthrough", "-f", muxer, "-")
            graph = self.graph(frames, probe, frames - 1 if muxer == "null" else 0)
            every_line = ("-v", "repeat+info")  # Two frames may print the same.
            return self.ffmpeg(*every_line, *device, *source, "-vf", graph, *sink, env=env)

    def hashes(self, frames: int) -> list[str]:
        return stream_hashes(self.run(frames, "framecrc"), 0)

    def side_by_side(self, count: int, frames: int) -> list[list[str]]:
        """The hashes of the frames of so many graphs, each on a thread, that share a device."""
        graphs = ["-filter_complex_threads", "1"]
        for _ in range(count):
            graphs += ["-filter_complex", f"[0:v]{self.graph(frames)}"]
        source = ("-init_hw_device", "vulkan", "-i", f"file:{self.clip}")
        table = self.ffmpeg(*source, *graphs, "-fps_mode", "passthrough", "-f", "framecrc", "-")
        return [stream_hashes(table, stream) for stream in range(count)]

    def seconds(self, loops: int) -> float:
        """What so many turns of the clip take, with one more before them and one after."""
        marks = f"eq(N,{FRAMES})+eq(N,{(1 + loops) * FRAMES})"
        probe = f"setpts='if({marks},print(RTCTIME));PTS'"
        log = self.run((2 + loops) * FRAMES + 1, probe=probe).log
        start, end = map(int, re.findall(r"(\d{16,})\.0+$", log, re.MULTILINE))
        return (end - start) / 1e6

    def latencies(self, frames: int) -> list[float]:
        """The seconds that each frame spends in the chain, which takes the clock for its time."""
        job = replace(self, chain=f"settb=AVTB,setpts=RTCTIME,{self.chain}")
        log = job.run(frames, probe="setpts='print(RTCTIME-PTS);N/TB'").log
        printed = re.findall(r"(\d+)\.0+$", log, re.MULTILINE)
        return [int(micros) / 1e6 for micros in printed[:frames]]  # the end is printed too


def throughput(job: Job, seconds: float) -> tuple[float, int]:
    """Frames a second over about `seconds`, and the frames that were timed."""
    loops = 1
    while (taken := job.seconds(loops)) < 0.7 * seconds:
        loops = math.ceil(loops * seconds / max(taken, seconds / 200))
    return loops * FRAMES / taken, loops * FRAMES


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
