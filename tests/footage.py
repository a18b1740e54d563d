"""Real footage, and scenes composed from it."""

import cv2
import numpy as np

from druide import boxes
from druide.crops import Crop
from druide.evaluation.faces import labelled_photos
from druide.media.pictures import read_picture
from druide.media.video import VideoReader, VideoWriter

SIZE = (640, 480)
RATE = 30


def frames_of(path):
    with VideoReader(path) as video:
        return [(frame.image, frame.time) for frame in video]


def follow(analyzer, frames):
    return [analyzer.update(image, time) for image, time in frames]


def write_video(path, images):
    with VideoWriter(path, RATE) as video:
        for index, image in enumerate(images):
            video.write(image, index / RATE)
    return path


def fitted(image, size=SIZE):
    """Scaled to fit `size`, its edges drawn out to fill the rest."""
    height, width = image.shape[:2]
    crop = Crop((width / 2, height / 2), max(width / size[0], height / size[1]), size)
    return crop.take(image, border=cv2.BORDER_REPLICATE)


def grey(image):
    return cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)


def cast(image, gains=(0.88, 1, 1.15)):
    return cv2.transform(image, np.diag(gains))


class Cutout:
    """A head and shoulders from a labelled photo, to be pasted at any place and size."""

    def __init__(self, image, box):
        # In the cut-out, the face is 100 px tall and centred at (100, 90).
        step = box[3] / 100
        x, y = boxes.centre(box)
        crop = Crop((x, y + 40 * step), step, (200, 260))
        self.pixels = crop.take(image, smooth=True, border=cv2.BORDER_REPLICATE)
        self.aspect = box[2] / box[3]
        self.mask = np.zeros((260, 200), np.float32)
        cv2.ellipse(self.mask, (100, 82), (52, 72), 0, 0, 360, 1, cv2.FILLED)
        cv2.ellipse(self.mask, (100, 260), (90, 125), 0, 0, 360, 1, cv2.FILLED)

    def paste(self, canvas, centre, height):
        """Returns the new picture, and the face's box in it."""
        scale = height / 100
        move = np.array([[scale, 0, centre[0] - 100 * scale], [0, scale, centre[1] - 90 * scale]])
        size = canvas.shape[1::-1]
        mask = cv2.warpAffine(self.mask, move, size)
        picture = cv2.blendLinear(cv2.warpAffine(self.pixels, move, size), canvas, mask, 1 - mask)
        return picture, boxes.around(np.array(centre), np.array([self.aspect * height, height]))


def cutouts(data, count, rng):
    """Large faces from the photos of interviews, which look as people do in front of a camera."""
    photos = labelled_photos(data / "vision/faces/wider_train", None)
    alone = [(path, labels[0]) for path, labels in photos.items() if "Interview" in path.name]
    fit = [(path, face) for path, face in alone if 70 < face.h < 260 and face.w > 0.7 * face.h]
    chosen = [fit[index] for index in rng.choice(len(fit), count, replace=False)]
    return [Cutout(read_picture(path).image, face.box) for path, face in chosen]


def backdrop(data, rng):
    paths = sorted((data / "vision/backgrounds").rglob("*.jpg"))
    return cv2.resize(read_picture(paths[rng.integers(len(paths))]).image, (1000, 600))


def crossing(data, people, seed, seconds=6):
    """People walk to and fro past each other while the camera pans. Yields picture, time, boxes."""
    rng = np.random.default_rng(seed)
    scenery, walkers = backdrop(data, rng), cutouts(data, people, rng)
    heights = np.sort(rng.uniform(70, 105, people))  # the nearest is pasted last
    levels, paces = rng.uniform(170, 230, people), rng.uniform(0.5, 1.0, people)
    phases = 2 * np.pi * (rng.permutation(people) + rng.uniform(0, 0.5, people)) / people
    swing = rng.uniform(0, 2 * np.pi)
    for time in np.arange(seconds * RATE) / RATE:
        pan = 70 * np.sin(1.6 * time + swing)
        picture, faces = Crop((500 + pan, 300), 1, SIZE).take(scenery), {}
        for index, walker in enumerate(walkers):
            stride = paces[index] * time + phases[index]
            centre = (320 - pan + 200 * np.sin(stride), levels[index] + 4 * np.sin(9 * stride))
            picture, faces[str(index)] = walker.paste(picture, centre, heights[index])
        yield picture, float(time), faces
