// Written by tools/generate_families.py; do not edit.
// The code words and bit positions of tag16h5, from the AprilTag library.
// Copyright 2013-2016 The Regents of The University of Michigan.
// BSD 2-clause licence: see LICENSE in this folder.
constexpr CellPosition kTag16h5Cells[] = {
{1,1},{2,1},{3,1},{2,2},{4,1},{4,2},{4,3},{3,2},{4,4},{3,4},{2,4},{3,3},
{1,4},{1,3},{1,2},{2,3},
};
constexpr std::uint64_t kTag16h5Codes[] = {
0x27c8,0x31b6,0x3859,0x569c,0x6c76,0x7ddb,
0xaf09,0xf5a1,0xfb8b,0x1cb9,0x28ca,0xe8dc,
0x1426,0x5770,0x9253,0xb702,0x63a,0x8f34,
0xb4c0,0x51ec,0xe6f0,0x5fa4,0xdd43,0x1aaa,
0xe62f,0x6dbc,0xb6eb,0xde10,0x154d,0xb57a,
};
constexpr FamilyTable kTag16h5 = {
    .name = "tag16h5",
    .border_cells = 6,
    .total_cells = 8,
    .reversed_border = false,
    .min_distance_bits = 5,
    .bit_cells = kTag16h5Cells,
    .codes = kTag16h5Codes,
};
