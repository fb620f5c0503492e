#!/usr/bin/env python3
"""Scores tag poses, and their covariances, against the truth.

Both files are JSON Lines as `tagd detect` writes them. Frames are matched by file name and number,
and tags by id. Several pairs of files are pooled.
"""

import argparse
import json
import math
import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Pose = dict[str, Any]

WRONG_DEG = 10
CHI_SQUARED_6_MEDIAN = 5.348
CHI_SQUARED_6_AT_95 = 12.592


def poses_in(path: Path) -> dict[tuple[str, int, int], Pose]:
    return {
        (Path(frame["source"]).name, frame.get("frame", 0), tag["id"]): tag["pose"]
        for frame in map(json.loads, path.read_text().splitlines())
        for tag in frame["detections"]
        if "pose" in tag
    }


def pairs_in(paths: list[Path]) -> Iterator[tuple[Pose, Pose]]:
    for truth, output in zip(paths[::2], paths[1::2], strict=True):
        seen = poses_in(output)
        yield from ((true, seen[key]) for key, true in poses_in(truth).items() if key in seen)


def error(true: Pose, seen: Pose) -> list[float]:
    """The shift, then the turn about the camera's axes, that takes `seen` to `true`."""
    (a, b, c, d), (w, x, y, z) = true["rotation"], seen["rotation"]
    cosine = a * w + b * x + c * y + d * z
    axis = [
        b * w - a * x - c * z + d * y,
        c * w - a * y - d * x + b * z,
        d * w - a * z - b * y + c * x,
    ]
    sine = max(math.hypot(*axis), 1e-15)
    scale = math.copysign(2 * math.atan2(sine, abs(cosine)) / sine, cosine)
    shift = [p - q for p, q in zip(true["translation"], seen["translation"], strict=True)]
    return shift + [scale * value for value in axis]


def chi_squared(errors: list[float], covariance: list[float]) -> float:
    rows = [covariance[6 * i : 6 * i + 6] + [errors[i]] for i in range(6)]
    total = 0.0
    for i, pivot in enumerate(rows):
        total += pivot[6] ** 2 / pivot[i]
        for row in rows[i + 1 :]:
            factor = row[i] / pivot[i]
            row[:] = [value - factor * above for value, above in zip(row, pivot, strict=True)]
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", metavar="TRUTH OUTPUT")
    poses = [(error(true, seen), seen) for true, seen in pairs_in(parser.parse_args().files)]
    sure = [(errors, seen) for errors, seen in poses if not seen["ambiguous"]]
    wrong = sum(math.degrees(math.hypot(*errors[3:])) > WRONG_DEG for errors, _ in sure)
    costs = [chi_squared(errors, seen["covariance"]) for errors, seen in sure] or [math.nan]
    figures = {
        "poses": len(poses),
        "median_mm": 1000 * statistics.median(math.hypot(*errors[:3]) for errors, _ in poses),
        "ambiguous_percent": 100 * (1 - len(sure) / len(poses)),
        "wrong_unmarked_percent": 100 * wrong / len(poses),
        "inside_95_percent": 100 * statistics.mean(cost < CHI_SQUARED_6_AT_95 for cost in costs),
        "error_over_sigma": math.sqrt(statistics.median(costs) / CHI_SQUARED_6_MEDIAN),
    }
    print("  ".join(f"{name} {round(value, 2):g}" for name, value in figures.items()))


if __name__ == "__main__":
    main()
