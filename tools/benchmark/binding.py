#!/usr/bin/env python3
"""Times what the Python package adds to a search, and how two threads scale."""

import threading
import time
import timeit

import numpy as np

import tagd

CALLS = 20
ROUNDS = 500
FRAMES = 200


def sheet(cell_px: int) -> object:
    """With ten tags."""
    row = np.hstack([tagd.tag_image("tag36h11", id, cell_px) for id in range(10)])
    return np.pad(row, 8, constant_values=255)


def frames_a_second(count: int) -> float:
    frame = sheet(12)

    def search() -> None:
        detector = tagd.Detector(backend="cpu")
        for _ in range(FRAMES):
            detector.detect(frame)

    threads = [threading.Thread(target=search) for _ in range(count)]
    start = time.perf_counter()
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return count * FRAMES / (time.perf_counter() - start)


def main() -> None:
    # With the ids filtered out, the search is the same but nothing is handed to Python. A whole
    # call on the smallest frame is more than all the rest of the binding.
    frame, blank = sheet(4), np.zeros((8, 8), np.uint8)
    ten, none = (tagd.Detector(mode="fast", backend="cpu", ids=ids) for ids in (range(10), [99]))
    calls = lambda: ten.detect(frame), lambda: none.detect(frame), lambda: none.detect(blank)
    times_s = [[timeit.timeit(call, number=CALLS) for call in calls] for _ in range(ROUNDS)]
    with_tags, without, smallest = np.min(times_s, axis=0) * 1e6 / CALLS
    print(f"{len(ten.detect(frame))} tags add {with_tags - without:.1f} us to {without:.1f} us")
    print(f"a whole call on 8 x 8 pixels takes {smallest:.1f} us")
    ratios = [frames_a_second(2) / frames_a_second(1) for _ in range(5)]
    print(f"two threads search {np.median(ratios):.2f} times as many frames as one")


if __name__ == "__main__":
    main()
