"""The plugin against the filter. quick/vapoursynth.sh starts this, in a folder with its clips."""

from __future__ import annotations

import array
import subprocess
import unittest
from pathlib import Path

import vapoursynth as vs
from clips import HEIGHT, WIDTH, load, samples

QUICK = {"preset": "veryfast", "shrink": "hard", "radius": 2, "plain": 1}
CHEAP = {"algo": "nlm", "radius": 0, "plain": 1, "strength": 3}

core = vs.core
core.num_threads = 8
denoise = core.avdenoise.Denoise


def ffmpeg(pix_fmt: str, path: str, filters: str) -> bytes:
    source = ["-f", "rawvideo", "-s", f"{WIDTH}x{HEIGHT}", "-pix_fmt", pix_fmt, "-i", path]
    command = ["ffmpeg", "-v", "error", *source, "-vf", filters, "-f", "rawvideo", "-"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def filter_with(options: dict[str, object]) -> str:
    return "avdenoise_vulkan=" + ":".join(f"{name}={value}" for name, value in options.items())


def whole(clip: vs.VideoNode) -> bytes:
    return b"".join(samples(frame) for frame in clip.frames())


def distance(a: vs.VideoNode, b: vs.VideoNode, plane: int) -> float:
    """The mean difference in the first frame, in 8-bit codes."""
    stats = core.std.PlaneStats(a, b, plane=plane).get_frame(0)
    return 255 * float(stats.props["PlaneStatsDiff"])


class Plugin(unittest.TestCase):
    def test_any_order_gives_the_bytes_of_the_filter(self) -> None:
        source = load("long.yuv")
        expected = ffmpeg("yuv420p", "long.yuv", filter_with(QUICK))
        size, last = len(expected) // len(source), len(source) - 1
        clip = denoise(source, **QUICK)
        core.std.SetVideoCache(clip, mode=0)

        def check(number: int, frame: vs.VideoFrame) -> None:
            self.assertTrue(samples(frame) == expected[number * size :][:size], f"frame {number}")
            self.assertEqual(frame.props["Number"], number)

        # Into the middle, a step back, to the end, and then from several threads at once.
        for number in (50, 51, 49, 40, last):
            check(number, clip.get_frame(number))
        numbers = (34, 1, 35, 0)
        for number, future in zip(numbers, [clip.get_frame_async(n) for n in numbers]):
            check(number, future.result())

    def test_findings_are_the_filters(self) -> None:
        ffmpeg("yuv420p", "short.yuv", filter_with(QUICK) + ",metadata=print:file=found.txt")
        lines = Path("found.txt").read_text().splitlines()
        found = dict(line.split(".", 2)[2].split("=") for line in lines if line.startswith("lavfi"))
        props = denoise(load("short.yuv"), **QUICK)[-1].get_frame(0).props

        self.assertEqual(
            [f"{value:.3f}" for value in (*props["AvdenoiseSigma"], props["AvdenoiseRho"])],
            [found[key] for key in ("sigma_y", "sigma_u", "sigma_v", "rho")],
        )
        self.assertEqual(props["AvdenoiseSceneCut"], 0)

    def test_formats_of_the_engine(self) -> None:
        for pix_fmt, pixels in (("yuv422p10", vs.YUV422P10), ("gbrpf32", vs.RGBS)):
            Path(pix_fmt).write_bytes(ffmpeg("yuv420p", "short.yuv", f"format={pix_fmt}"))
            result = whole(denoise(load(pix_fmt, pixels), **CHEAP))
            self.assertTrue(result == ffmpeg(pix_fmt, pix_fmt, filter_with(CHEAP)), pix_fmt)
            self.assertTrue(result != Path(pix_fmt).read_bytes(), pix_fmt)

    def test_formats_that_need_a_carrier(self) -> None:
        source = load("short.yuv")
        deep = source.resize.Point(format=vs.YUV420P16)
        expected = denoise(deep, **CHEAP)

        for kind, bits in ((vs.INTEGER, 14), (vs.FLOAT, 32)):
            clip = source.resize.Point(format=core.query_video_format(vs.YUV, kind, bits, 1, 1).id)
            result = denoise(clip, **CHEAP)
            self.assertEqual(result.format.id, clip.format.id)
            result = result.resize.Point(format=vs.YUV420P16, range=0)
            for plane in range(3):
                self.assertLess(distance(result, expected, plane), 0.02)
                self.assertGreater(distance(result, deep, plane), 2)

    def test_floats_are_not_clipped_or_rounded(self) -> None:
        colour = [1.7, -0.9, 0.123456]
        clip = core.std.BlankClip(load("short.yuv"), format=vs.YUV420PS, color=colour)
        frame = denoise(clip, **CHEAP).get_frame(0)
        self.assertEqual([frame[plane][9, 9] for plane in range(3)], list(array.array("f", colour)))

    def test_planes_are_a_list_in_the_hosts_order(self) -> None:
        source = load("short.yuv").resize.Point(format=vs.RGBS, matrix_in=1)
        result = denoise(source, planes=[0], **CHEAP)
        self.assertEqual([distance(source, result, p) > 0 for p in range(3)], [True, False, False])

    def test_fields_follow_the_property(self) -> None:
        result = whole(denoise(load("short.yuv").std.SetFieldBased(2), **CHEAP))
        self.assertTrue(result == ffmpeg("yuv420p", "short.yuv", filter_with(CHEAP) + ":fields=1"))

    def test_a_switch_is_a_word_or_a_truth(self) -> None:
        source = load("short.yuv")
        on = [whole(denoise(source, fields=value, **CHEAP)) for value in ("on", True, 1)]
        off = [whole(denoise(source, fields=value, **CHEAP)) for value in ("auto", False)]
        self.assertEqual([len(set(on)), len(set(off)), len({*on, *off})], [1, 1, 2])

    def test_refusals_name_their_cause(self) -> None:
        source = load("short.yuv")
        for clip, options, cause in (
            (source, {"strength": 11}, "'strength' out of range"),
            (source, {"preset": "quick"}, "preset"),
            (source, {"rho": 0.5}, "rho needs sigma"),
            (source, {"planes": 3}, "no plane 3"),
            (source, {"device": "no such name"}, "Unable to find device"),
            (source.std.BlankClip(format=vs.YUV411P8), {}, "YUV411P8 is not supported"),
            (source.std.BlankClip(width=8200), {}, "over the limit"),
            (core.std.Splice([source, source.std.Transpose()], True), {}, "one size"),
        ):
            with self.assertRaisesRegex(vs.Error, cause):
                denoise(clip, **options)

    def test_an_error_upstream_costs_only_the_frames_near_it(self) -> None:
        def spoil(n: int, f: vs.VideoFrame) -> vs.VideoFrame:
            if n == 60:
                raise ValueError("unreadable")
            return f

        source = load("long.yuv")
        clip = denoise(source.std.ModifyFrame(source, spoil), **CHEAP)
        with self.assertRaisesRegex(vs.Error, "unreadable"):
            clip.get_frame(60)
        self.assertEqual(clip.get_frame(0).props["Number"], 0)


if __name__ == "__main__":
    unittest.main()
