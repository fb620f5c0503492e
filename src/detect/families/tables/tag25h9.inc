// Written by tools/generate_families.py; do not edit.
// The code words and bit positions of tag25h9, from the AprilTag library.
// Copyright 2013-2016 The Regents of The University of Michigan.
// BSD 2-clause licence: see LICENSE in this folder.
constexpr CellPosition kTag25h9Cells[] = {
{1,1},{2,1},{3,1},{4,1},{2,2},{3,2},{5,1},{5,2},{5,3},{5,4},{4,2},{4,3},
{5,5},{4,5},{3,5},{2,5},{4,4},{3,4},{1,5},{1,4},{1,3},{1,2},{2,4},{2,3},
{3,3},
};
constexpr std::uint64_t kTag25h9Codes[] = {
0x156f1f4,0x1f28cd5,0x16ce32c,0x1ea379c,0x1390f89,0x34fad0,
0x7dcdb5,0x119ba95,0x1ae9daa,0xdf02aa,0x82fc15,0x465123,
0xceee98,0x1f17260,0x14429cd,0x17248a8,0x16ad452,0x9670ad,
0x16f65b2,0xb8322b,0x5d715b,0x1a1c7e7,0xd7890d,0x1813522,
0x1c9c611,0x99e4a4,0x855234,0x17b81c0,0xc294bb,0x89fae3,
0x44df5f,0x1360159,0xec31e8,0x1bcc0f6,0xa64f8d,
};
constexpr FamilyTable kTag25h9 = {
    .name = "tag25h9",
    .border_cells = 7,
    .total_cells = 9,
    .reversed_border = false,
    .min_distance_bits = 9,
    .bit_cells = kTag25h9Cells,
    .codes = kTag25h9Codes,
};
