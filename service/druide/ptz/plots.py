"""Pictures of how controllers follow the same walk."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from druide.ptz.simulator.trial import Trace
from druide.ptz.tuning import score


def compare(controllers: Mapping[str, Sequence[Trace]], path: Path) -> None:
    """Shows the first walk; the legend gives the scores over all of them."""
    figure = Figure(figsize=(9, 6.5), layout="constrained")
    pan, error, speed = figure.subplots(3, sharex=True)
    walk = next(iter(controllers.values()))[0]
    pan.plot(walk.times, walk.subject.real, "k:", label="subject")
    for (name, traces), colour in zip(controllers.items(), ("#d55e00", "#0072b2"), strict=True):
        first = traces[0]
        pan.plot(first.times, first.camera.real, colour, label=f"{name}: {score(traces)}")
        error.plot(first.times, first.errors, colour)
        speed.plot(first.times, first.drives.real, colour, drawstyle="steps-post", linewidth=1)
    pan.set_ylabel("pan, °")
    error.set_ylabel("off centre, °")
    speed.set(ylabel="pan drive, °/s", xlabel="seconds")
    figure.legend(loc="outside upper left", frameon=False)
    figure.savefig(path, dpi=90)
