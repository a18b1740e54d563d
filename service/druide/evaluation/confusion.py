"""A picture of what each character was read as."""

from collections import Counter
from importlib.resources import files
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties

from druide.evaluation.kana import NOTHING
from druide.media.files import explain_os_errors

_KANA_FONT = FontProperties(fname=str(files("druide.drawing") / "kana.otf"), size=9)


def plot_confusion(pairs: Counter[tuple[str, str]], path: Path) -> None:
    """Each row is shaded by its own shares, and every mistake carries its count."""
    labels = sorted({label for pair in pairs for label in pair}, key=lambda x: (x == NOTHING, x))
    counts = np.array([[pairs[truth, read] for read in labels] for truth in labels], ndmin=2)
    side = 2 + 0.15 * len(labels)
    figure = Figure(figsize=(side, side), layout="constrained")
    axes = figure.subplots()
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1.6)
    for (truth, read), count in pairs.items():
        if truth != read:
            spot = labels.index(read), labels.index(truth)
            axes.annotate(str(count), spot, ha="center", va="center", color="#c23b00", size=7)
    names = [label.replace(NOTHING, "-") for label in labels]
    for axis, title in ((axes.xaxis, "read as (- missed)"), (axes.yaxis, "signed (- extra)")):
        axis.set_ticks(range(len(labels)), names, fontproperties=_KANA_FONT, parse_math=False)
        axis.set_label_text(title)
    with explain_os_errors(f"write {path}"):
        figure.savefig(path, dpi=110)
