#!/usr/bin/env python3
"""Times the Python package on the GPU, with a frame in each of NumPy, CuPy and PyTorch."""

import argparse
import importlib
import statistics
import timeit
from functools import partial

import cv2

import tagd

REPEATS = 500


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("frame")
    frame = cv2.imread(parser.parse_args().frame, cv2.IMREAD_GRAYSCALE)
    arrays = {
        "NumPy": frame,
        "CuPy": importlib.import_module("cupy").asarray(frame),
        "PyTorch": importlib.import_module("torch").as_tensor(frame, device="cuda"),
    }
    detector = tagd.Detector(backend="cuda")
    for name, array in arrays.items():
        search = partial(detector.detect, array)
        median_ms = 1000 * statistics.median(timeit.repeat(search, number=1, repeat=REPEATS))
        print(f"{name}: {len(search())} tags in {median_ms:.3f} ms")


if __name__ == "__main__":
    main()
