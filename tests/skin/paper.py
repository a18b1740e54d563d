"""Figures printed in Terrillon's report."""

TABLE_6 = {
    "r-g": 5000,
    **dict.fromkeys(["DSH", "HSV", "HSL"], 10_000),
    **dict.fromkeys(["C1-C2", "C2-C3", "C1-C3"], 5000),
    "ap-bp": 4330,
    **dict.fromkeys(["mr-mg", "mg-mb", "mr-mb"], 7854),
    "P1-P2": 8660,
}
"""Bins in the gamut, where it is finite."""
