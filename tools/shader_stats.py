"""Shows what the compilers of AMD and Intel make of each kernel, and checks that against limits."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fnmatch import fnmatchcase
from os import cpu_count
from pathlib import Path

from command import ToolError, run, run_tool
from table import print_table

TOOLS = Path(__file__).resolve().parent
CHIPS = {"navi21": "amd", "navi31": "amd", "tgl": "intel", "dg2": "intel"}
NATIVE = "native"
PRESETS = {
    **{name: f"preset={name}" for name in ("veryfast", "fast", "medium", "slow", "veryslow")},
    "restore": "dirt=1:flicker=1:temporal=1",  # the default, and the stages that it leaves out
}
TIMEOUT = 1800

# What Mesa's drivers for AMD and for Intel, and NVIDIA's, call each column.
COLUMNS = {
    "lanes": ("lanes",),
    "registers": ("VGPRs", "Max live registers", "Register Count"),
    "spills": ("Spilled VGPRs", "Spill Count", "Local Memory Size"),
    "scratch, bytes": ("Scratch size", "Scratch Memory Size", "Stack Size"),
    "shared, bytes": ("LDS size", "Workgroup Memory Size", "Shared Memory Size"),
    "instructions": ("Instructions", "Instruction Count"),
    "cycles": ("Inverse Throughput", "Cycle Count"),
}
LIMITED = ("registers", "spills")


@dataclass(frozen=True)
class Kernel:
    name: str
    seconds: float
    figures: Mapping[str, int]


@dataclass(frozen=True)
class Start:
    """One start of the filter."""

    options: str
    kernels: Sequence[Kernel]
    other_seconds: float


@dataclass(frozen=True)
class Limit:
    """Its first three members are patterns, with alternatives between commas."""

    chips: str
    presets: str
    kernels: str
    most: Mapping[str, int]

    def covers(self, *names: str) -> bool:
        return all(
            any(fnmatchcase(name, pattern) for pattern in patterns.split(","))
            for name, patterns in zip(names, (self.chips, self.presets, self.kernels))
        )


def read_limits(path: Path) -> list[Limit]:
    limits = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if not (words := line.partition("#")[0].split()):
            continue
        if len(words) != 3 + len(LIMITED) or not all(w.isdigit() or w == "-" for w in words[3:]):
            raise ToolError(f"{path}:{number}: expected three patterns and two numbers")
        most = {column: int(word) for column, word in zip(LIMITED, words[3:]) if word != "-"}
        limits.append(Limit(words[0], words[1], words[2], most))
    return limits


def parse_kernel(fields: Mapping[str, str]) -> Kernel:
    # NVIDIA's driver has flags above the low 32 bits of the local memory size.
    figures = {
        column: int(fields[name]) & 0xFFFFFFFF
        for column, names in COLUMNS.items()
        for name in names
        if name in fields
    }
    return Kernel(fields["kernel"], float(fields["seconds"]), figures)


def compile_on(chip: str, args: argparse.Namespace) -> list[Start]:
    options = [":".join(filter(None, [PRESETS[p], args.options])) for p in args.presets]
    argv = [args.program, args.kernels, args.format, *options]
    if chip != NATIVE:
        argv = [str(TOOLS.parent / "scripts/on-chip.sh"), f"{CHIPS[chip]}-{chip}", *argv]
    cold = {"MESA_SHADER_CACHE_DISABLE": "1", "__GL_SHADER_DISK_CACHE": "0"}

    starts = []
    kernels: list[Kernel] = []
    for line in run(argv, TIMEOUT, cold).data.decode().splitlines():
        fields = dict(field.split("=", 1) for field in line.split("\t"))
        if "kernel" in fields:
            kernels.insert(0, parse_kernel(fields))  # They are linked last to first.
        else:
            starts.append(Start(fields["options"], kernels, float(fields["seconds"])))
            kernels = []
    if not any(start.kernels for start in starts):
        raise ToolError(f"no kernel matches {args.kernels}")
    return starts


def print_start(chip: str, start: Start) -> None:
    seconds = sum(kernel.seconds for kernel in start.kernels)
    print(
        f"{chip}, {start.options}: {seconds:.1f} CPU seconds in the driver, "
        f"and {start.other_seconds:.1f} before it\n"
    )
    rows = [
        [k.name, *(str(k.figures.get(column, "")) for column in COLUMNS), f"{k.seconds:.2f}"]
        for k in start.kernels
    ]
    print_table([["kernel", *COLUMNS, "seconds"], *rows])


def excesses(limits: Sequence[Limit], chip: str, preset: str, start: Start) -> Iterator[str]:
    for kernel in start.kernels:
        limit = next((it for it in limits if it.covers(chip, preset, kernel.name)), None)
        for column, most in limit.most.items() if limit else ():
            where = f"{chip}, {preset}, {kernel.name}"
            if column not in kernel.figures:
                yield f"{where}: the driver reports no {column}"
            elif kernel.figures[column] > most:
                yield f"{where}: {kernel.figures[column]} {column}, over the limit of {most}"


def names_among(known: Sequence[str], text: str) -> list[str]:
    for name in text.split(","):
        if name not in known:
            raise argparse.ArgumentTypeError(f"{name} is not one of {', '.join(known)}")
    return text.split(",")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the build of shader_stats.c")
    parser.add_argument(
        "-c",
        "--chips",
        type=lambda text: names_among([*CHIPS, NATIVE], text),
        default=list(CHIPS),
        help=f"some of {','.join(CHIPS)}, or {NATIVE} for this machine's GPU",
    )
    parser.add_argument(
        "-p", "--presets", type=lambda text: names_among([*PRESETS], text), default=list(PRESETS)
    )
    parser.add_argument("-k", "--kernels", default="*", help="a pattern, such as 'steer_*'")
    parser.add_argument("-o", "--options", default="", help="further options of the filter")
    parser.add_argument("-f", "--format", default="yuv420p", help="of the 1080p frames")
    parser.add_argument("--limits", type=Path, default=TOOLS / "shader_limits.txt")
    return parser.parse_args()


def main() -> None:
    args = parse_arguments()
    limits = read_limits(args.limits)
    if set(args.chips) & set(CHIPS):
        run([str(TOOLS.parent / "scripts/fetch-drivers.sh")], TIMEOUT)

    faults: list[str] = []
    with ThreadPoolExecutor(cpu_count()) as pool:
        for chip, starts in zip(args.chips, pool.map(lambda c: compile_on(c, args), args.chips)):
            for preset, start in zip(args.presets, starts):
                print_start(chip, start)
                faults += excesses(limits, chip, preset, start)
    if faults:
        raise ToolError("\n".join([f"kernels exceed the limits in {args.limits}:", *faults]))


if __name__ == "__main__":
    run_tool(main)
