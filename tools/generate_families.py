#!/usr/bin/env python3
"""Writes src/detect/families/tables from the system's libapriltag (Debian: libapriltag-dev)."""

import ctypes
from pathlib import Path

TABLES = Path(__file__).resolve().parents[1] / "src/detect/families/tables"
COPYRIGHT = Path("/usr/share/doc/libapriltag-dev/copyright")
FAMILIES = (
    "tag16h5",
    "tag25h9",
    "tag36h10",
    "tag36h11",
    "tagCircle21h7",
    "tagCircle49h12",
    "tagCustom48h12",
    "tagStandard41h12",
    "tagStandard52h13",
)
HOLDER = "Copyright 2013-2016 The Regents of The University of Michigan."


class LibraryFamily(ctypes.Structure):
    """The leading fields of apriltag_family_t."""

    _fields_ = (
        ("code_count", ctypes.c_uint32),
        ("codes", ctypes.POINTER(ctypes.c_uint64)),
        ("border_cells", ctypes.c_int),
        ("total_cells", ctypes.c_int),
        ("reversed_border", ctypes.c_bool),
        ("bit_count", ctypes.c_uint32),
        ("bit_x", ctypes.POINTER(ctypes.c_int32)),
        ("bit_y", ctypes.POINTER(ctypes.c_int32)),
        ("min_distance", ctypes.c_uint32),
    )


def rows_of(items: list[str], per_row: int) -> str:
    return "\n".join(
        ",".join(items[at : at + per_row]) + "," for at in range(0, len(items), per_row)
    )


def table_source(library: ctypes.CDLL, name: str) -> str:
    create = library[f"{name}_create"]
    create.restype = ctypes.POINTER(LibraryFamily)
    family = create().contents
    cells = [f"{{{family.bit_x[bit]},{family.bit_y[bit]}}}" for bit in range(family.bit_count)]
    codes = [hex(code) for code in family.codes[: family.code_count]]
    symbol = "kT" + name[1:]
    return f"""\
// Written by tools/generate_families.py; do not edit.
// The code words and bit positions of {name}, from the AprilTag library.
// {HOLDER}
// BSD 2-clause licence: see LICENSE in this folder.
constexpr CellPosition {symbol}Cells[] = {{
{rows_of(cells, 12)}
}};
constexpr std::uint64_t {symbol}Codes[] = {{
{rows_of(codes, 6)}
}};
constexpr FamilyTable {symbol} = {{
    .name = "{name}",
    .border_cells = {family.border_cells},
    .total_cells = {family.total_cells},
    .reversed_border = {str(family.reversed_border).lower()},
    .min_distance_bits = {family.min_distance},
    .bit_cells = {symbol}Cells,
    .codes = {symbol}Codes,
}};
"""


def licence_text() -> str:
    """The BSD paragraph of Debian's copyright file, without that format's indentation."""
    paragraphs = COPYRIGHT.read_text().split("\n\n")
    lines = next(
        text for text in paragraphs if text.startswith("License: BSD-2-clause\n")
    ).splitlines()
    return "\n".join([HOLDER, "", *("" if line == " ." else line[1:] for line in lines[1:])]) + "\n"


def main() -> None:
    library = ctypes.CDLL("libapriltag.so.3")
    for name in FAMILIES:
        (TABLES / f"{name}.inc").write_text(table_source(library, name))
    (TABLES / "LICENSE").write_text(licence_text())


if __name__ == "__main__":
    main()
