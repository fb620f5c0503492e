#!/usr/bin/env python3
"""Compares tagd on one core with OpenCV's ArUco detector, on markers that it draws over photos.

It prints how many markers each finds, how many of OpenCV's it misses, and its time for a frame.
"""

import argparse
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import product
from pathlib import Path
from typing import Any, Literal

import cv2
import numpy as np
from numpy.typing import NDArray

import tagd

DICTIONARY = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_5X5_100)
FAMILY = "aruco5x5_100"
COLUMNS, ROWS, PLACE_PX = 5, 3, 256
CELL_PX, MARKER_CELLS = 32, 7
OVERSAMPLING = 3
FRAMES_ON_EACH_PHOTO = 10

Picture = NDArray[Any]
Search = Callable[[Picture], Iterable[int]]


def with_marker(background: Picture, id: int, random: np.random.Generator) -> Picture:
    """It is 16 to 130 px wide, turned, tilted up to 50 degrees, and has a margin of one cell."""
    marker = cv2.aruco.generateImageMarker(DICTIONARY, id, MARKER_CELLS * CELL_PX)
    paper = np.pad(marker, CELL_PX, constant_values=255)
    white = random.uniform(90, 240)
    levels = white * (0.1 + 0.9 * paper / 255)

    scale = OVERSAMPLING * np.exp(random.uniform(np.log(16), np.log(130))) / len(marker)
    middle = (len(paper) / 2, len(paper) / 2)
    placing = cv2.getRotationMatrix2D(middle, random.uniform(0, 360), scale)
    placing[1] *= np.cos(np.radians(random.uniform(0, 50)))
    placing[:, 2] = OVERSAMPLING * PLACE_PX / 2 - placing[:, :2] @ middle

    def drawn(picture: Picture) -> Picture:
        large = cv2.warpAffine(picture, placing, (OVERSAMPLING * PLACE_PX,) * 2)
        return np.asarray(cv2.resize(large, (PLACE_PX, PLACE_PX), interpolation=cv2.INTER_AREA))

    return np.asarray(drawn(levels) + background * (1 - drawn(np.ones_like(levels))))


def frame_on(photo: Path, ids: Iterable[int], random: np.random.Generator) -> Picture:
    size_px = COLUMNS * PLACE_PX, ROWS * PLACE_PX
    grey = cv2.imread(str(photo), cv2.IMREAD_GRAYSCALE)
    frame = cv2.resize(grey, size_px, interpolation=cv2.INTER_AREA).astype(float)
    for id, (row, column) in zip(ids, product(range(ROWS), range(COLUMNS)), strict=True):
        place = frame[row * PLACE_PX :, column * PLACE_PX :][:PLACE_PX, :PLACE_PX]
        place[:] = with_marker(place, id, random)
    noisy = cv2.GaussianBlur(frame, (0, 0), 0.7) + random.normal(0, 2, frame.shape)
    return np.asarray(noisy.clip(0, 255), np.uint8)


def opencv_search() -> Search:
    cv2.setNumThreads(1)
    detector = cv2.aruco.ArucoDetector(DICTIONARY)

    def search(frame: Picture) -> Iterable[int]:
        ids = detector.detectMarkers(frame)[1]
        return [] if ids is None else [int(id) for id in ids.flat]

    return search


def tagd_search(mode: Literal["best", "fast"]) -> Search:
    detector = tagd.Detector(FAMILY, mode, backend="cpu")
    return lambda frame: [tag.id for tag in detector.detect(frame)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path, nargs="+", help="backgrounds without such markers")
    random = np.random.default_rng(1)
    searches = {"OpenCV": opencv_search(), "best": tagd_search("best"), "fast": tagd_search("fast")}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    times_ms = defaultdict(list)
    for photo in parser.parse_args().photos * FRAMES_ON_EACH_PHOTO:
        ids = random.permutation(100)[: ROWS * COLUMNS].tolist()
        frame, truth, found = frame_on(photo, ids, random), set(ids), {}
        for name, search in searches.items():
            start_s = time.process_time()
            found[name] = set(search(frame))
            times_ms[name].append(1000 * (time.process_time() - start_s))
            counts[name].update(
                markers=len(truth),
                found=len(found[name] & truth),
                false=len(found[name] - truth),
                missed_of_opencvs=len(found["OpenCV"] & truth - found[name]),
            )
    for name, count in counts.items():
        print(name, dict(count), f"{statistics.median(times_ms[name]):.1f} ms")


if __name__ == "__main__":
    main()
