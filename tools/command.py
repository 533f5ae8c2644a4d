"""Runs ffmpeg and other programs, and turns their failures into one error type."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

FILTER = "avdenoise_vulkan"


class ToolError(Exception):
    """A failure whose message is all that the user needs."""


@dataclass(frozen=True)
class Output:
    data: bytes
    log: str


def run(argv: Sequence[str], timeout: float, env: Mapping[str, str] | None = None) -> Output:
    """Runs a program. It is killed after `timeout` seconds, as a hung GPU job ignores SIGTERM."""
    try:
        done = subprocess.run(
            argv,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=timeout,
            env={**os.environ, **(env or {})},
            check=False,
        )
    except OSError as error:
        raise ToolError(f"cannot run {argv[0]}: {error.strerror}") from error
    except subprocess.TimeoutExpired as error:
        raise ToolError(f"killed after {timeout:g} s: {shlex.join(argv)}") from error

    log = done.stderr.decode(errors="replace")
    if done.returncode:
        tail = "\n".join(log.splitlines()[-12:])
        raise ToolError(f"exit status {done.returncode}: {shlex.join(argv)}\n{tail}")
    return Output(done.stdout, log)


@dataclass(frozen=True)
class FFmpeg:
    path: str
    timeout: float

    def __call__(self, *args: str, env: Mapping[str, str] | None = None) -> Output:
        return run([self.path, "-hide_banner", "-nostats", *args], self.timeout, env)

    def has(self, kind: str, name: str) -> bool:
        """Whether this ffmpeg lists `name` among its "filters" or "encoders"."""
        return f" {name} ".encode() in self(f"-{kind}").data


def ours(*options: str) -> str:
    """Our filter with those of the option strings that are not empty."""
    joined = ":".join(filter(None, options))
    return f"{FILTER}={joined}" if joined else FILTER


def run_tool(main: Callable[[], None]) -> None:
    try:
        main()
    except (ToolError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
