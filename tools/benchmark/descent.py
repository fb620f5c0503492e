#!/usr/bin/env python3
"""Prints a landing pad, renders descents onto its PDF, and says how exactly tagd places it.

Further flags go to `tagd print`. It needs NumPy, OpenCV and pdftoppm.
"""

import argparse
import importlib
import json
import math
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

cv2 = importlib.import_module("cv2")
Array = NDArray[Any]

WIDTH, HEIGHT, FOCAL_PX = 1280, 800, 914.0  # 70 degrees wide.
CAMERA = np.array([[FOCAL_PX, 0, (WIDTH - 1) / 2], [0, FOCAL_PX, (HEIGHT - 1) / 2], [0, 0, 1]])
PAGE_PX_PER_M = 10_000
OVERSAMPLING = 3
TOP_M, BOTTOM_M = 10, 0.15


def scaling(factor: float) -> Array:
    """Of pixels whose centres are at whole numbers."""
    shift = (factor - 1) / 2
    return np.array([[factor, 0, shift], [0, factor, shift], [0, 0, 1]])


class Pad:
    """The page as poppler draws it, at ever coarser scales, and where the pad's origin is on it."""

    def __init__(self, folder: Path) -> None:
        dpi = str(PAGE_PX_PER_M * 0.0254)
        subprocess.run(["pdftoppm", "-gray", "-r", dpi, "pad.pdf", "page"], cwd=folder, check=True)
        self.pages = [cv2.imread(str(next(folder.glob("page*.pgm"))), cv2.IMREAD_GRAYSCALE)]
        while min(self.pages[-1].shape) > 100:
            self.pages.append(cv2.resize(self.pages[-1], None, None, 0.5, 0.5, cv2.INTER_AREA))

        # The first tag is the largest, so the top of the ink is its top.
        first = json.loads((folder / "pad.json").read_text())["tags"][0]
        ink_m = first["size_m"] * (10 / 6 if first["family"] == "tagCustom48h12" else 1)
        top_px = np.flatnonzero(self.pages[0].min(axis=1) < 128)[0] - 0.5
        origin_y = top_px + PAGE_PX_PER_M * (ink_m / 2 + first["pose"]["translation"]["y"])
        origin_x = (self.pages[0].shape[1] - 1) / 2
        to_page = [[PAGE_PX_PER_M, 0, origin_x], [0, -PAGE_PX_PER_M, origin_y], [0, 0, 1]]
        self.from_page = np.linalg.inv(to_page)

    def render(self, rotation: Array, place_m: Array, random: Generator) -> Array:
        fineness = PAGE_PX_PER_M * place_m[2] / (FOCAL_PX * OVERSAMPLING)
        level = min(max(round(math.log2(fineness)), 0), len(self.pages) - 1)
        to_frame = CAMERA @ np.c_[rotation[:, :2], place_m] @ self.from_page @ scaling(2**level)
        size = (WIDTH * OVERSAMPLING, HEIGHT * OVERSAMPLING)
        to_fine = scaling(OVERSAMPLING) @ to_frame
        fine = cv2.warpPerspective(self.pages[level], to_fine, size, borderValue=70)
        light = 0.05 + cv2.resize(fine, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA) / 255 * 0.75
        light = cv2.GaussianBlur(light, (0, 0), 0.7) + random.normal(0, 1.5 / 255, light.shape)
        return np.asarray((255 * light.clip(0, 1) ** (1 / 1.4)).round(), np.uint8)


def descend(pad: Pad, folder: Path, count: int, seed: int) -> list[Array]:
    """Writes the frames, and gives the pad's true places. The camera tilts by up to 12 degrees."""
    random = np.random.default_rng(seed)
    places_m = []
    for index, height_m in enumerate(np.geomspace(TOP_M, BOTTOM_M, count)):
        tilt = cv2.Rodrigues(np.r_[random.uniform(-0.15, 0.15, 2), 0])[0]
        heading = cv2.Rodrigues(np.array([0, 0, random.uniform(-math.pi, math.pi)]))[0]
        places_m.append(height_m * np.r_[random.uniform(-0.12, 0.12, 2), 1])
        frame = pad.render(tilt @ heading @ np.diag([1, -1, -1]), places_m[-1], random)
        cv2.imwrite(str(folder / f"{index}.pgm"), frame)
    return places_m


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tagd", type=Path, default=Path(__file__).parents[2] / "build/tagd")
    parser.add_argument("--frames", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options, print_flags = parser.parse_known_args()
    tagd = options.tagd.resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run([tagd, "print", "--pad=beside", *print_flags], cwd=folder, check=True)
        (folder / "frames").mkdir()
        places_m = descend(Pad(folder), folder / "frames", options.frames, options.seed)
        lens = {"camera_matrix": CAMERA.tolist(), "distortion_coefficients": [0] * 5}
        size = {"image_width": WIDTH, "image_height": HEIGHT}
        (folder / "lens.json").write_text(json.dumps(lens | size))
        flags = ["--calibration=lens.json", "--bundle=pad=pad.json", "frames"]
        lines = subprocess.check_output([tagd, "detect", *flags], cwd=folder).splitlines()

    errors = []
    for line, place_m in zip(lines, places_m, strict=True):
        if bundles := json.loads(line).get("bundles"):
            error_m = math.dist(bundles[0]["pose"]["translation"], place_m)
            errors.append((100 * error_m / math.hypot(*place_m), place_m[2]))
        else:
            print(f"no pose at {place_m[2]:.2f} m")
    print(f"{len(errors)} of {len(lines)} frames have a pose. Its error, in % of the distance:")
    print(f"median {np.median(errors, axis=0)[0]:.3f}, worst {max(errors)[0]:.3f}", end="")
    print(f" at {max(errors)[1]:.2f} m; {sum(error > 1 for error, _ in errors)} are over 1")


if __name__ == "__main__":
    main()
