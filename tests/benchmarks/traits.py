"""What direction, gaze and recognition cost: python -m tests.benchmarks.traits"""

import time
from itertools import islice

import numpy as np

from druide.faces.eigenfaces import face_space
from druide.faces.gallery import Gallery
from druide.media.video import VideoReader
from druide.pipeline.analysis import VideoAnalyzer
from druide.pipeline.enrolments import Enrolments
from druide.pipeline.traits import portrait_mesh
from druide.wire.options import StreamOptions
from tests.needs import DATA

CHOICES = ([], ["direction"], ["gaze"], ["person"], ["direction", "gaze", "person"])
RATE = 30


def milliseconds(work, *arguments):
    started = time.thread_time()
    work(*arguments)
    return 1000 * (time.thread_time() - started)


def main():
    with VideoReader(DATA / "vision" / "tracks" / "faceocc2" / "video.mp4") as video:
        images = [frame.image for frame in islice(video, 75)]  # before the face is covered
    space, mesh = face_space(), portrait_mesh(images[0])
    signature = space.signature(images[0], mesh)
    others = np.random.default_rng(0).normal(size=(999, len(signature)))
    people = Gallery.of({"known": signature} | {str(n): row for n, row in enumerate(others)})

    analyzers = [
        VideoAnalyzer(StreamOptions(extras=extras), Enrolments(people=people)) for extras in CHOICES
    ]
    # They take turns frame by frame, so that the machine's drift is the same for all.
    costs = [
        [milliseconds(analyzer.update, image, index / RATE) for analyzer in analyzers]
        for index, image in enumerate(images + images[::-1] + images + images[::-1])
    ]
    plain, *extra = np.mean(costs[RATE:], axis=0)
    print(f"no extras: {plain:.2f} ms a frame")
    for extras, cost in zip(CHOICES[1:], extra, strict=True):
        print(f"{','.join(extras)}: +{cost - plain:.2f} ms")

    signing = np.mean([milliseconds(space.signature, images[0], mesh) for _ in range(200)])
    search = np.mean([milliseconds(space.identify, signature, people) for _ in range(200)])
    print(f"a query among 1,000 people: signature {signing:.2f} ms + search {search:.2f} ms")


if __name__ == "__main__":
    main()
