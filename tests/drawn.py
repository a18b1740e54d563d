"""JPEGs of the drawn signer, for tests that need a face or a sign but no real data."""

from functools import cache

from druide.drawing.signer import DrawnSigner
from druide.media.pictures import encode_jpeg
from tests.server import receive

SIZE = (480, 360)
RATE = 12


@cache
def holding(kana, size=SIZE):
    signer = DrawnSigner(kana)
    (sign,) = signer.performance.signs
    return encode_jpeg(signer.picture((sign.start + sign.end) / 2, size))


@cache
def nobody_signing():
    return encode_jpeg(DrawnSigner().picture(0, SIZE))


@cache
def spelling(text):
    """(JPEG, time) for each frame."""
    signer = DrawnSigner(text)
    times = [index / RATE for index in range(int(signer.performance.duration * RATE))]
    return [(encode_jpeg(signer.picture(time, SIZE)), time) for time in times]


def spell(live, text, start=0):
    """Play it into a live socket, and wait for each answer."""
    for jpeg, time in spelling(text):
        live.send(f'{{"time": {start + time}}}')
        live.send(jpeg)
        receive(live)
