#!/usr/bin/env python3
"""Times a peer that has only a Python interface, and prints lines as `measure latency` does.

Usage: peers.py REPEATS aruco|napa FRAME...

It is a process of its own, so that nothing of a peer is linked into tagd.
"""

import importlib
import sys
import time
from collections.abc import Callable
from typing import Any

Contender = Callable[[Any], int]


def make_aruco() -> Contender:
    cv2 = importlib.import_module("cv2")
    cv2.setNumThreads(1)
    dictionary = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_APRILTAG_36h11)
    if hasattr(cv2.aruco, "ArucoDetector"):  # Since OpenCV 4.7.
        detector = cv2.aruco.ArucoDetector(dictionary)
        return lambda image: len(detector.detectMarkers(image)[0])
    return lambda image: len(cv2.aruco.detectMarkers(image, dictionary)[0])


def make_napa() -> Contender:
    detector = importlib.import_module("napa_vision").NapaDetector(min_tag_px=16)
    return lambda image: len(detector.detect(image))


def main() -> None:
    repeats, name, *paths = sys.argv[1:]
    try:
        cv2 = importlib.import_module("cv2")
        detect = {"aruco": make_aruco, "napa": make_napa}[name]()
    except (ImportError, AttributeError) as error:
        sys.exit(str(error))
    for index, path in enumerate(paths):
        image = cv2.imread(path, cv2.IMREAD_GRAYSCALE | cv2.IMREAD_IGNORE_ORIENTATION)
        tags = detect(image)
        times_ms = []
        for _ in range(int(repeats)):
            start = time.perf_counter()
            detect(image)
            times_ms.append(1000 * (time.perf_counter() - start))
        times_ms.sort()
        for quantity, value in (
            ("tags", tags),
            ("median_ms", times_ms[(len(times_ms) - 1) // 2]),
            ("p99_ms", times_ms[(len(times_ms) * 99 - 1) // 100]),
        ):
            print(index, name, quantity, value, sep="\t")


if __name__ == "__main__":
    main()
