#!/usr/bin/env python3
"""Times tagd beside its peers, and prints Markdown tables. Build with tools/test first.

A time is the wall clock from a grey frame in host memory (pinned, for the GPU) to decoded tags:
the median or 99th percentile of a frame's repeats, then the geometric mean over the frames.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean, geometric_mean

HERE = Path(__file__).resolve().parent
SECTIONS = ("latency", "jpeg", "stages", "scaling", "cameras")
WAITS = ("spin", "auto", "sleep")
JPEG_SUFFIXES = (".jpg", ".jpeg")
SUFFIXES = (".pgm", ".png", *JPEG_SUFFIXES)

# By contender and quantity, a value for each frame.
Measurements = dict[str, dict[str, list[float]]]


class UnavailableError(Exception):
    """A program that measures has failed; the message is its own."""


def output_of(*command: object) -> list[list[str]]:
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise UnavailableError(done.stderr.strip() or f"{command[0]} ended with {done.returncode}")
    return [line.split("\t") for line in done.stdout.splitlines()]


def measurements_of(*command: object) -> Measurements:
    values: Measurements = defaultdict(lambda: defaultdict(list))
    for _frame, contender, quantity, value in output_of(*command):
        values[contender][quantity].append(float(value))
    return values


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(f"{x:.3g}" if isinstance(x, float) else str(x) for x in row) + " |")
    sys.stdout.flush()


class Benchmark:
    def __init__(self, options: argparse.Namespace, own_frames: Path) -> None:
        self.options = options
        self.program = options.build / "measure"
        self.own_frames = own_frames
        output_of(self.program, "render", own_frames)
        folder = options.frames or own_frames / "usual"
        self.frames = sorted(path for path in folder.iterdir() if path.suffix.lower() in SUFFIXES)
        if not self.frames:
            raise UnavailableError(f"{folder} has no {', '.join(SUFFIXES)} files")
        try:
            self.card = {quantity: value for *_, quantity, value in output_of(self.program, "card")}
        except UnavailableError as error:
            print(f"The GPU is left out: {error}")
            self.card = {}
        self.gpu = ["cuda:fast:spin", "cuda:best:spin"] if self.card else []
        self.cpu = ["cpu:fast:1", "cpu:best:1"] if options.cpu_repeats else []

    def time(self, contenders: Sequence[str], frames: Sequence[Path]) -> Measurements:
        """Contenders of one back end take turns, so that a drift in speed strikes all alike."""
        if not contenders:
            return {}
        on_gpu = contenders[0].startswith("cuda")
        repeats = self.options.gpu_repeats if on_gpu else self.options.cpu_repeats
        count = self.options.multiprocessors
        program = (self.program, "few", count) if on_gpu and count else (self.program,)
        results = measurements_of(*program, "latency", repeats, ",".join(contenders), *frames)
        for name, values in results.items():
            if any(values["buffers_grew"]):
                print(f"{name} had to grow its buffers before a frame was timed.")
        return results

    def gpu_with_each_wait(self) -> list[str]:
        return [name.replace("spin", wait) for wait in WAITS for name in self.gpu]

    def jpeg(self) -> None:
        jpegs = [path for path in self.frames if path.suffix.lower() in JPEG_SUFFIXES]
        names = [f"{name}:jpeg" for name in self.gpu_with_each_wait()]
        if not jpegs or not names:
            return
        quantities = ("median_ms", "p99_ms", "decode_ms")
        print_table(
            f"From the bytes of {len(jpegs)} JPEGs",
            ("Detector", "Median, ms", "p99, ms", "Of that decoding, ms", "Tags"),
            (
                (name, *(geometric_mean(values[q]) for q in quantities), int(sum(values["tags"])))
                for name, values in self.time(names, jpegs).items()
            ),
        )

    def latency(self) -> None:
        results = dict(self.time(self.gpu_with_each_wait(), self.frames))
        if self.cpu:
            two_threads = [name.replace("1", "2") for name in self.cpu]
            results |= self.time([*self.cpu, "cpu:far:1", *two_threads, "libapriltag"], self.frames)
            for peer in ("aruco", "napa"):
                try:
                    script = (sys.executable, HERE / "peers.py", self.options.cpu_repeats, peer)
                    results |= measurements_of(*script, *self.frames)
                except UnavailableError as error:
                    print(f"{peer} is left out: {error}")
        medians = {name: geometric_mean(values["median_ms"]) for name, values in results.items()}
        print_table(
            f"Latency over {len(self.frames)} frames",
            ("Detector", "Median, ms", "p99, ms", "Tags", "Speed, libapriltag = 1"),
            (
                (
                    name,
                    medians[name],
                    geometric_mean(values["p99_ms"]),
                    int(sum(values["tags"])),
                    medians["libapriltag"] / medians[name] if self.cpu else "",
                )
                for name, values in results.items()
            ),
        )
        if self.gpu:
            self.print_rates(geometric_mean(results[self.gpu[0]]["pixels"]), medians[self.gpu[0]])

    def print_rates(self, frame_bytes: float, median_ms: float) -> None:
        print_table(
            f"Bytes a second on {self.card['name']}",
            ("What", "GB/s"),
            (
                (f"Frames through {self.gpu[0]}, one at a time", frame_bytes / median_ms / 1e6),
                ("Upload from pinned memory", float(self.card["upload_bytes_per_s"]) / 1e9),
                ("Copy within the card", round(float(self.card["copy_bytes_per_s"]) / 1e9)),
            ),
        )

    def stages(self) -> None:
        for pair in filter(None, (self.gpu, self.cpu)):
            fast, best = (
                measurements_of(self.program, "stages", 9, name, *self.frames)[name]
                for name in pair
            )
            print_table(
                "Microseconds a stage, in the mean over the frames",
                ("Stage", *pair),
                (
                    (stage, *(round(1000 * fmean(mode.get(stage, [0]))) for mode in (fast, best)))
                    for stage in best
                ),
            )

    def scaling(self) -> None:
        frames = [self.own_frames / "usual/800p-0.pgm", *sorted(self.own_frames.glob("special/*"))]
        rows = []
        for name, values in (self.time(self.gpu, frames) | self.time(self.cpu, frames)).items():
            cells = []
            for frame, ms, tags in zip(frames, values["median_ms"], values["tags"], strict=True):
                used = measurements_of(self.program, "memory", 4, name, frame)[name]["bytes"][0]
                cells.append(f"{ms:.3g} ms, {used / 2**20:.1f} MiB, {tags:.0f} tags")
            rows.append((name, *cells))
        print_table("Own frames", ("Detector", *(frame.stem for frame in frames)), rows)

    def cameras(self) -> None:
        frames = sorted(self.own_frames.glob("usual/800p-*"))
        count = self.options.cameras
        rows = []
        for name in self.gpu_with_each_wait():
            rate = measurements_of(self.program, "cameras", count, name, *frames)[name]
            rows.append((name, round(rate["frames_per_s"][0])))
        if rows:
            print_table(f"{count} cameras at 1280 x 800", ("Detector", "Frames a second"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "frames", nargs="?", type=Path, help="a folder; by default, rendered frames"
    )
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--gpu_repeats", type=int, default=1000)
    parser.add_argument("--cpu_repeats", type=int, default=15, help="0 leaves the CPU out")
    parser.add_argument("--cameras", type=int, default=8)
    parser.add_argument("--multiprocessors", type=int, help="times searches on only so many")
    options = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            benchmark = Benchmark(options, Path(scratch))
            for section in options.only:
                getattr(benchmark, section)()
    except (OSError, UnavailableError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
