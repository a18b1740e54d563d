"""`druide run`: one input through the engine to its outputs."""

import math
from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path

from druide.arrays import Image
from druide.cli.batch import Batch
from druide.cli.jobs import Job
from druide.cli.live import live_frames
from druide.cli.printers import JsonPrinter, TextPrinter, use_utf8
from druide.drawing.overlay import draw_result
from druide.media.files import write_file
from druide.media.pictures import read_picture, write_picture
from druide.media.video import Frame, VideoReader, VideoWriter
from druide.memory import release_memory
from druide.pipeline.analysis import VideoAnalyzer, analyze_picture
from druide.pipeline.enrolments import Enrolments
from druide.pipeline.view import as_analysed
from druide.signs.transcript import join_text, webvtt
from druide.wire.options import StreamOptions
from druide.wire.results import FrameResult, Spelled
from druide.wire.streams import Source

_CAPTION_CHARACTERS = 64


class Runner:
    def __init__(
        self,
        batch: Batch,
        options: StreamOptions,
        enrolments: Enrolments,
        *,
        as_text: bool,
        seconds: float | None,
        login: Source,
    ) -> None:
        self._batch = batch
        self._options = options
        self._enrolments = enrolments
        self._printer = TextPrinter if as_text else JsonPrinter
        self._seconds = math.inf if seconds is None else seconds
        self._login = login
        use_utf8()

    def run(self, job: Job) -> None:
        if job.kind == "picture":
            self._run_picture(job)
        elif job.kind == "video":
            with VideoReader(Path(job.location)) as video:
                frames = enumerate(video)
                self._run_frames(job, self._batch.frames(frames, video.frame_count), video.rate)
        else:
            source = self._login.model_copy(update={"url": job.location})
            with closing(live_frames(source, self._batch, self._seconds)) as live:
                self._run_frames(job, self._batch.frames(live, None))

    def _run_picture(self, job: Job) -> None:
        image, full_size = read_picture(Path(job.location))
        result = analyze_picture(image, self._options, self._enrolments, full_size=full_size)
        result.source = job.name
        printer = self._printer(job)
        printer.add(result)
        printer.finish([])
        if job.annotated:
            if image.shape[1::-1] != full_size:
                image = read_picture(Path(job.location), longest=None).image
            write_picture(job.annotated, self._annotate(image, result))
        release_memory()

    def _run_frames(self, job: Job, frames: Iterable[tuple[int, Frame]], rate: float = 30) -> None:
        """However the frames end, by damage or Ctrl-C too, every output is completed."""
        analyzer = VideoAnalyzer(self._options, self._enrolments)
        printer = self._printer(job)
        spelled: list[Spelled] = []
        answered = 0
        with ExitStack() as outputs:
            writer = job.annotated and outputs.enter_context(VideoWriter(job.annotated, rate))
            try:
                for index, (image, full_size, time) in frames:
                    if time > self._seconds:
                        break
                    result = analyzer.update(image, time, full_size=full_size)
                    result.source, result.frame, result.dropped = job.name, index, index - answered
                    answered += 1
                    spelled += result.spelled
                    printer.add(result)
                    if writer:
                        caption = join_text(spelled[-_CAPTION_CHARACTERS:])
                        writer.write(self._annotate(image, result, caption), time)
            finally:
                pending = analyzer.finish()
                if job.subtitles and answered:
                    outputs.callback(write_file, job.subtitles, webvtt(spelled + pending).encode())
                printer.finish(pending)

    def _annotate(self, image: Image, result: FrameResult, caption: str = "") -> Image:
        return draw_result(as_analysed(image, self._options), result, caption)
