// Written by tools/generate_families.py; do not edit.
// The code words and bit positions of tagCircle21h7, from the AprilTag library.
// Copyright 2013-2016 The Regents of The University of Michigan.
// BSD 2-clause licence: see LICENSE in this folder.
constexpr CellPosition kTagCircle21h7Cells[] = {
{1,-2},{2,-2},{3,-2},{1,1},{2,1},{6,1},{6,2},{6,3},{3,1},{3,2},{3,6},{2,6},
{1,6},{3,3},{2,3},{-2,3},{-2,2},{-2,1},{1,3},{1,2},{2,2},
};
constexpr std::uint64_t kTagCircle21h7Codes[] = {
0x157863,0x47e28,0x1383ed,0x953c,0xda68b,0x1cac50,
0xbb215,0x16ceee,0x5d4b3,0x1ff751,0xefd16,0x72b3e,
0x163103,0x106e56,0x1996b9,0xc0234,0x624d2,0x1fa985,
0x344a5,0x762fb,0x19e92b,0x43755,0x1a4f4,0x10fad8,
0x1b52,0x17e59f,0xe6f70,0xed47a,0xc9931,0x14df2,
0xa06f1,0xe5041,0x12ec03,0x16724e,0xaf1a5,0x8a8ac,
0x15b39,0x1ec1e3,
};
constexpr FamilyTable kTagCircle21h7 = {
    .name = "tagCircle21h7",
    .border_cells = 5,
    .total_cells = 9,
    .reversed_border = true,
    .min_distance_bits = 7,
    .bit_cells = kTagCircle21h7Cells,
    .codes = kTagCircle21h7Codes,
};
