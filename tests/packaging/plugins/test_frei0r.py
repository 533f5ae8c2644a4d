"""The plugin against the filter. quick/frei0r.sh starts this, in a folder with its clips."""

from __future__ import annotations

import ctypes
import os
import unittest
from pathlib import Path

WIDTH, HEIGHT = 128, 96
SIZE = 4 * WIDTH * HEIGHT

plugin = ctypes.CDLL(os.environ["PLUGIN"])
plugin.f0r_construct.restype = ctypes.c_void_p


def frames(path: str) -> list[bytes]:
    data = Path(path).read_bytes()
    return [data[start : start + SIZE] for start in range(0, len(data), SIZE)]


NOISY, FILTERED, TUNED = frames("noisy.rgba"), frames("filtered.rgba"), frames("tuned.rgba")


class Plugin(unittest.TestCase):
    def setUp(self) -> None:
        self.instance = ctypes.c_void_p(plugin.f0r_construct(WIDTH, HEIGHT))
        self.addCleanup(plugin.f0r_destruct, self.instance)

    def update(self, time: float, number: int) -> bytes:
        result = ctypes.create_string_buffer(SIZE)
        plugin.f0r_update(self.instance, ctypes.c_double(time), NOISY[number], result)
        return result.raw

    def tune(self, *values: float) -> None:
        for index, value in enumerate(values):
            plugin.f0r_set_param_value(self.instance, ctypes.byref(ctypes.c_double(value)), index)

    def test_an_editor_plays_pauses_tunes_and_seeks(self) -> None:
        for number in range(4):
            self.assertTrue(self.update(number / 25, number) == FILTERED[number], number)
            self.assertTrue(self.update(number / 25, number) == FILTERED[number], number)

        self.tune(0.5, 0.125, 0.25)
        self.assertTrue(self.update(3 / 25, 3) == TUNED[3] != FILTERED[3])
        self.tune(0.25, 0.25, 0)
        self.assertTrue(self.update(3 / 25, 3) == FILTERED[3])

        # One frame is dropped. Then come two jumps ahead, one back, and another picture in place.
        self.assertTrue(self.update(5 / 25, 4) == FILTERED[4])
        for time in (60, 61, 1):
            self.assertTrue(self.update(time, 0) == FILTERED[0], time)
            self.assertTrue(self.update(time + 1 / 25, 1) == FILTERED[1], time)
        self.assertTrue(self.update(1 + 1 / 25, 0) == FILTERED[0])

        # Frames without a time follow each other.
        for number in (1, 2):
            self.assertTrue(self.update(-(2.0**63), number) == FILTERED[number], number)


if __name__ == "__main__":
    unittest.main()
