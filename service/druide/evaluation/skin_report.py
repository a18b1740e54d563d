"""The study's results as CSV, and as one HTML page that needs no other file."""

import base64
import csv
import io
from collections.abc import Sequence
from html import escape

import cv2
import numpy as np

from druide.arrays import Floats
from druide.media.pictures import encode_png
from druide.skin.study import Findings

Ranking = Sequence[tuple[float, Findings]]

MEANINGS = {
    "mean_place": "Weighted mean of the plane's places on the criteria; lower is better",
    "compactness": "Share of the gamut's bins that hold skin; lower is better",
    "kld": "Symmetric divergence from a single Gaussian; lower is better",
    "non_skin_overlap": "Histogram intersection of skin and non-skin; lower is better",
    "group_overlap": "Mean intersection between groups of people; higher is better",
    "camera_overlap": "Mean intersection between cameras; higher is better",
    "camera_shift": "Mean distance between cameras' means, in bins; lower is better",
    "exposure_overlap": "Intersection with the same skin brighter and darker; higher is better",
    "cast_overlap": "Intersection with the same skin in coloured light; higher is better",
    "cost_ns": "CPU nanoseconds to convert a pixel; lower is better",
}

_GUIDE = (
    "The best plane comes first, and its name leads to its histograms. "
    "A plane whose gamut has no bound has no compactness."
)

_STYLE = """
body { font: 15px system-ui, sans-serif; margin: 3vw; color: #222; background: #fff }
.wide { overflow-x: auto } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .6rem; text-align: right; border-bottom: 1px solid #ddd }
th { vertical-align: bottom } td { white-space: nowrap } tr > :nth-child(2) { text-align: left }
dt { font-weight: 600; display: inline } dd { display: inline; margin-left: .6rem }
section { display: flex; flex-wrap: wrap; gap: 1rem } figure { margin: 0 }
img { width: 200px; image-rendering: pixelated }
svg { width: 260px; height: 200px; font-size: 11px }
"""


def table_rows(ranking: Ranking) -> list[dict[str, str]]:
    """One row a plane, best first. A measure that could not be taken is empty."""
    return [
        {"rank": str(rank), "plane": one.plane.name, "mean_place": f"{place:.1f}"}
        | {name: "" if value is None else f"{value:.4f}" for name, value in one.measures.items()}
        for rank, (place, one) in enumerate(ranking, 1)
    ]


def _filled_columns(rows: list[dict[str, str]]) -> list[str]:
    return [name for name in rows[0] if any(row[name] for row in rows)]


def as_text(ranking: Ranking) -> str:
    """The main measures, in columns."""
    rows = table_rows(ranking)
    names = [name for name in _filled_columns(rows) if name in ("rank", "plane", *MEANINGS)]
    lines = [dict(zip(names, names, strict=True)), *rows]
    return "\n".join(" ".join(row[n].rjust(max(len(n), 9)) for n in names) for row in lines)


def as_csv(ranking: Ranking) -> str:
    rows, text = table_rows(ranking), io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def as_html(ranking: Ranking, summary: str) -> str:
    rows = table_rows(ranking)
    names = _filled_columns(rows)
    for row in rows:
        row["plane"] = f'<a href="#{row["plane"]}">{row["plane"]}</a>'
    head = "".join(f"<th>{escape(_title(name))}" for name in names)
    body = "".join("<tr>" + "".join(f"<td>{row[name]}" for name in names) for row in rows)
    explained = (name for name in MEANINGS if name in names)
    meanings = "".join(f"<div><dt>{_title(name)}<dd>{MEANINGS[name]}</div>" for name in explained)
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width">'
        f"<title>Skin in {len(rows)} chrominance planes</title><style>{_STYLE}</style>"
        f"<h1>Skin in {len(rows)} chrominance planes</h1>"
        f"<p>{escape(summary)} {_GUIDE}<dl>{meanings}</dl>"
        f'<div class="wide"><table><tr>{head}{body}</table></div>'
        + "".join(_plane_section(one) for _, one in ranking)
    )


def _title(column: str) -> str:
    """With spaces, so that it can wrap."""
    return column.replace("_", " ")


def _plane_section(one: Findings) -> str:
    name, (pixels, kld, overlap) = one.plane.name, one.curve.T
    figures = {
        "Skin (log scale)": _heat_map(one.skin),
        "Non-skin (log scale)": _heat_map(one.other),
        "KLD against skin pixels": _curve(pixels, kld),
        "Non-skin overlap against skin pixels": _curve(pixels, overlap),
    }
    shown = "".join(f"<figure>{art}<figcaption>{text}</figure>" for text, art in figures.items())
    return f'<h2 id="{name}">{name} ({one.plane.space})</h2><section>{shown}</section>'


def _heat_map(histogram: Floats) -> str:
    depth = np.log1p(histogram / histogram[histogram > 0].min())
    levels = (255 * depth[::-1] / depth.max()).astype(np.uint8)
    picture = encode_png(cv2.applyColorMap(levels, cv2.COLORMAP_INFERNO)[..., ::-1].copy())
    return f'<img alt="Histogram" src="data:image/png;base64,{base64.b64encode(picture).decode()}">'


def _curve(pixels: Floats, values: Floats) -> str:
    """Pixels run along a logarithmic axis; values rise from 0."""
    x = np.interp(np.log(pixels), np.log(pixels[[0, -1]]), (45, 250))
    y = np.interp(values, (0, values.max()), (180, 10))
    points = " ".join(f"{across:.0f},{down:.0f}" for across, down in zip(x, y, strict=True))
    return (
        '<svg viewBox="0 0 260 200"><path d="M45 10V180H250" fill="none" stroke="#888"/>'
        f'<polyline points="{points}" fill="none" stroke="#b5391f" stroke-width="2"/>'
        f'<text x="45" y="195">{pixels[0]:,.0f}</text><g text-anchor="end">'
        f'<text x="250" y="195">{pixels[-1]:,.0f}</text><text x="40" y="180">0</text>'
        f'<text x="40" y="15">{values.max():.3g}</text></g></svg>'
    )
