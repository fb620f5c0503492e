#!/usr/bin/env python3
"""Writes the ArUco tables in src/detect/families/tables from OpenCV 4.8 or later."""

import importlib
from typing import Any

import numpy as np
from generate_families import TABLES, rows_of
from numpy.typing import NDArray

cv2 = importlib.import_module("cv2")

COUNTS = (50, 100, 250, 1000)
NOTICE = """\
// Written by tools/generate_aruco.py; do not edit.
// The code words of ArUco markers, from OpenCV.
// Apache licence 2.0: see LICENSE.aruco in this folder.
"""


def cells_in_turning_order(side: int) -> list[tuple[int, int]]:
    """The top quarter, that turned to each other side, and any middle cell; the border is at 0."""
    last = side + 1
    cells = [(x, y) for y in range(1, last) for x in range(y, last - y)]
    for index in range(3 * len(cells)):
        cells.append((last - cells[index][1], cells[index][0]))
    return cells + [(last // 2, last // 2)] * (side % 2)


def markers_of(dictionary_name: str) -> NDArray[Any]:
    """With their borders, and true for white."""
    dictionary = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, dictionary_name))
    side = dictionary.markerSize + 2
    ids = range(len(dictionary.bytesList))
    return np.array([cv2.aruco.generateImageMarker(dictionary, i, side) > 0 for i in ids])


def min_distance_bits(markers: NDArray[Any]) -> int:
    """At least 1, although the last of the original markers looks the same upside down."""
    least = markers[0].size
    for turns in range(4):
        distances = (markers[:, None] != np.rot90(markers, turns, (1, 2))).sum((2, 3))
        distances += least * np.eye(len(markers), dtype=int) * (turns == 0)
        least = min(least, distances.min())
    return max(int(least), 1)


def write(stem: str, markers: NDArray[Any], counts: tuple[int, ...] = ()) -> None:
    """With counts, there is a family for the first so many markers."""
    symbol = "kA" + stem[1:]
    side = markers.shape[1]
    cells = cells_in_turning_order(side - 2)
    codes = [int("".join(str(int(marker[y, x])) for x, y in cells), 2) for marker in markers]
    text = f"""{NOTICE}\
constexpr CellPosition {symbol}Cells[] = {{
{rows_of([f"{{{x},{y}}}" for x, y in cells], 12)}
}};
constexpr std::uint64_t {symbol}Codes[] = {{
{rows_of([hex(code) for code in codes], 6)}
}};
"""
    for count in counts or [len(markers)]:
        text += f"""\
constexpr FamilyTable {symbol}{f"Of{count}" if counts else ""} = {{
    .name = "{stem}{f"_{count}" if counts else ""}",
    .border_cells = {side},
    .total_cells = {side + 2},
    .reversed_border = false,
    .min_distance_bits = {min_distance_bits(markers[:count])},
    .bit_cells = {symbol}Cells,
    .codes = std::span({symbol}Codes).first({count}),
}};
"""
    (TABLES / f"{stem}.inc").write_text(text)


def main() -> None:
    for side in range(4, 8):
        markers = markers_of(f"DICT_{side}X{side}_1000")
        for count in COUNTS:
            assert (markers_of(f"DICT_{side}X{side}_{count}") == markers[:count]).all()
        write(f"aruco{side}x{side}", markers, COUNTS)
    write("arucoOriginal", markers_of("DICT_ARUCO_ORIGINAL"))
    write("arucoMip36h12", markers_of("DICT_ARUCO_MIP_36h12"))


if __name__ == "__main__":
    main()
