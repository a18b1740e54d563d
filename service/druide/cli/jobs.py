"""What `druide run` will read and write. It is settled first, so that a clash costs nothing."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from druide.cli.batch import Batch
from druide.errors import DruideError
from druide.media import pictures, video
from druide.media.inputs import check_outputs, is_picture
from druide.streams.urls import redact, scheme_of


@dataclass(slots=True)
class Job:
    kind: Literal["picture", "video", "stream"]
    location: str
    name: str
    """Safe to print: it holds no password, and no byte that is not UTF-8."""
    relative: Path
    """Where its outputs go, under an output folder."""
    alone: bool
    """It is the only input, and was named itself."""
    annotated: Path | None = None
    subtitles: Path | None = None


def plan_jobs(
    batch: Batch, given: Sequence[str], output: Path | None, subtitles: Path | None
) -> list[Job]:
    jobs = [job for source in given for job in _jobs_of(batch, source, only=len(given) == 1)]
    moving = [job for job in jobs if job.kind != "picture"]
    if subtitles and jobs and not moving:
        raise DruideError("--subtitles needs a video or a stream among the inputs.")
    for job in jobs:
        job.annotated = output and _annotated_path(job, output)
    for job in moving:
        job.subtitles = subtitles and _subtitles_path(job, subtitles)
    written = [path for job in jobs for path in (job.annotated, job.subtitles) if path]
    check_outputs(written, (Path(job.location) for job in jobs if job.kind != "stream"))
    return jobs


def _jobs_of(batch: Batch, source: str, *, only: bool) -> list[Job]:
    if scheme_of(source) or source.startswith("/dev/video"):
        return [Job("stream", source, redact(source), Path("stream"), only)]
    jobs = []
    for path, name in batch.gather([source]):
        named = path == Path(source)
        printable = os.fsencode(name).decode(errors="backslashreplace")
        relative = Path(path.name if named else name)
        kind: Literal["picture", "video"] = "picture" if is_picture(path) else "video"
        jobs.append(Job(kind, str(path), printable, relative, only and named))
    return jobs


def _annotated_path(job: Job, output: Path) -> Path:
    suffixes = (pictures if job.kind == "picture" else video).WRITABLE_SUFFIXES
    if _names_a_file(job, output, suffixes, pictures.WRITABLE_SUFFIXES + video.WRITABLE_SUFFIXES):
        return output
    # A suffix is added, not swapped: phones keep IMG_1.heic beside IMG_1.jpg.
    ending = "" if job.relative.suffix.lower() in suffixes else suffixes[0]
    return output / f"{job.relative}{ending}"


def _subtitles_path(job: Job, subtitles: Path) -> Path:
    if _names_a_file(job, subtitles, [".vtt"], [".vtt", ".srt"]):
        return subtitles
    return subtitles / job.relative.with_suffix(".vtt")


def _names_a_file(job: Job, path: Path, suffixes: Sequence[str], file_like: Sequence[str]) -> bool:
    """Whether `path` is the file to write, rather than a folder to write it in."""
    suffix = path.suffix.lower()
    if path.is_dir() or not (path.exists() or suffix in file_like or (job.alone and suffix)):
        return False
    if not job.alone:
        raise DruideError(f"Several inputs cannot share {path}. Name a folder instead.")
    if suffix not in suffixes:
        raise DruideError(f"For a {job.kind}, end {path} in {', '.join(suffixes)}.")
    return True
