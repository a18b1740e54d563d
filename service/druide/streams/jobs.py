"""One-off work on a picture, for `Pool.run`.

Each job imports what it needs as it runs: the front process names these functions, and must not
pay for the vision libraries in memory or in start-up time.
"""

from druide.arrays import Floats
from druide.pipeline.enrolments import Enrolments
from druide.wire.options import PictureOptions
from druide.wire.signers import KanaSign
from druide.wire.skin import SkinOptions


def analyze(picture: bytes, options: PictureOptions, enrolments: Enrolments) -> str:
    from druide.media.pictures import decode_picture
    from druide.pipeline.analysis import analyze_picture

    image, full_size = decode_picture(picture)
    return analyze_picture(image, options, enrolments, full_size=full_size).model_dump_json()


def skin(picture: bytes, options: SkinOptions) -> bytes:
    from druide.media.pictures import decode_picture, encode_png
    from druide.pipeline.skin import render, segment_picture

    decoded = decode_picture(picture)
    found = segment_picture(decoded.image, options.method)
    return encode_png(render(decoded, found, options.output))


def sample_hand(picture: bytes) -> Floats:
    from druide.media.pictures import decode_picture
    from druide.pipeline.analysis import analyze_picture
    from druide.signs.samples import sample_of

    return sample_of(analyze_picture(decode_picture(picture).image).hands)


def face_signature(picture: bytes) -> Floats:
    from druide.faces.eigenfaces import face_space
    from druide.media.pictures import decode_picture
    from druide.pipeline.traits import portrait_mesh

    image = decode_picture(picture).image
    return face_space().signature(image, portrait_mesh(image))


def kana_chart(_no_picture: bytes) -> list[KanaSign]:
    from druide.signs.chart import chart

    return chart()
