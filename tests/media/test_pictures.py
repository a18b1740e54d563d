import io
import struct
import zlib

import cv2
import numpy as np
import PIL.Image
import PIL.ImageOps
import pytest
from hypothesis import given
from hypothesis import strategies as st

from druide.errors import DruideError, TooLargeError, UnsupportedFormatError
from druide.media import pictures
from druide.media.pictures import MAX_BYTES, decode_picture, encode_jpeg, encode_png
from tests.media.charts import chart, difference
from tests.needs import ROOT

CHART = chart(96, 64)
FORMATS = ["JPEG", "PNG", "WEBP", "AVIF", "BMP", "TIFF", "GIF"]
HEIC = ROOT / "tests" / "media" / "chart.heic"
TILED = HEIC.with_name("tiled.avif")


def saved(image, format, **options):
    buffer = io.BytesIO()
    image = PIL.Image.fromarray(image) if isinstance(image, np.ndarray) else image
    image.save(buffer, format, **options)
    return buffer.getvalue()


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_gives_the_same_picture(format):
    image, size = decode_picture(saved(CHART, format))
    assert size == (96, 64)
    assert difference(image, CHART) < 5
    assert image.flags.c_contiguous


def test_heic_is_turned_upright_once():
    # The chart, stored on its side with both a HEIF rotation and the EXIF tag, as phones do.
    image, size = decode_picture(HEIC.read_bytes())
    assert size == (96, 64)
    assert difference(image, CHART) < 5


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "AVIF", "TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_orientation_is_applied(format, orientation):
    exif = PIL.Image.Exif()
    exif[0x0112] = orientation
    expected = PIL.ImageOps.exif_transpose(
        PIL.Image.open(io.BytesIO(saved(CHART, "PNG", exif=exif)))
    )
    image, size = decode_picture(saved(CHART, format, exif=exif))
    assert size == expected.size
    assert difference(image, np.asarray(expected)) < 5


def test_broken_exif_does_not_lose_the_picture():
    for format in ("JPEG", "PNG", "WEBP"):
        assert decode_picture(saved(CHART, format, exif=b"Exif\0\0junk")).full_size == (96, 64)


@pytest.mark.parametrize("suffix", [".png", ".tiff"])
@pytest.mark.parametrize("channels", [slice(None), 1])
def test_16_bits_read_as_their_8_bit_twin(suffix, channels):
    shallow = CHART[..., channels]
    deep, twin = (cv2.imencode(suffix, x)[1].tobytes() for x in (shallow * np.uint16(257), shallow))
    assert np.array_equal(decode_picture(deep).image, decode_picture(twin).image)


def test_floating_point_tiff_is_scaled():
    image, _ = decode_picture(saved(CHART[..., 0] / np.float32(255), "TIFF"))
    assert np.array_equal(image[..., 1], CHART[..., 0])


@pytest.mark.parametrize(
    ("mode", "format"),
    [("CMYK", "JPEG"), ("CMYK", "TIFF"), ("L", "JPEG"), ("LA", "PNG"), ("P", "PNG"), ("1", "PNG")],
)
def test_other_colour_modes(mode, format):
    stored = PIL.Image.fromarray(CHART).convert(mode)
    image, _ = decode_picture(saved(stored, format))
    assert difference(image, np.asarray(stored.convert("RGB"))) < 5


@pytest.mark.parametrize("format", ["PNG", "WEBP", "GIF", "TIFF"])
def test_transparency_lies_over_white(format):
    rgba = np.dstack([CHART, np.full((64, 96), 255, np.uint8)])
    rgba[:, :48, 3] = 0
    image, _ = decode_picture(saved(rgba, format))
    assert (image[:, :48] == 255).all()
    assert difference(image[:, 48:], CHART[:, 48:]) < 5


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "AVIF"])
@pytest.mark.parametrize("longest", [100, 333, 700, 1500])
def test_large_pictures_are_reduced_and_keep_their_full_size(format, longest):
    image, size = decode_picture(saved(chart(1501, 1003), format), longest=longest)
    assert size == (1501, 1003)
    assert image.shape[1] == longest
    assert difference(image, chart(longest, image.shape[0])) < 4


@pytest.mark.parametrize(
    ("format", "options"),
    [
        ("WEBP", {}),
        ("WEBP", {"lossless": True}),
        ("WEBP", {"save_all": True, "append_images": [PIL.Image.new("RGBA", (384, 256))]}),
        ("AVIF", {"range": "limited"}),
        ("AVIF", {"subsampling": "4:4:4"}),
        ("AVIF", {"subsampling": "4:0:0"}),
    ],
)
def test_a_reduced_picture_is_the_whole_one_scaled_down(format, options):
    exif = PIL.Image.Exif()
    exif[0x0112] = 6
    fading = np.tile(np.linspace(0, 255, 384).astype(np.uint8), (256, 1))
    data = saved(np.dstack([chart(384, 256), fading]), format, exif=exif, **options)
    whole, (image, size) = decode_picture(data).image, decode_picture(data, longest=96)
    assert size == (256, 384)
    assert difference(image, cv2.resize(whole, (64, 96), interpolation=cv2.INTER_AREA)) < 2


@pytest.mark.parametrize(("format", "lossless"), [("WEBP", False), ("WEBP", True), ("AVIF", False)])
@pytest.mark.parametrize("opaque", [np.s_[:, :], np.s_[64:200, 96:320]])
def test_a_large_animation_gives_its_first_frame_without_pillows_copies(
    format, lossless, opaque, monkeypatch
):
    # WebP stores only the part of a frame that is not clear.
    alpha = np.zeros((256, 384), np.uint8)
    alpha[opaque] = 255
    first = PIL.Image.fromarray(np.dstack([chart(384, 256), alpha]))
    data = saved(first, format, save_all=True, append_images=[first.rotate(180)], lossless=lossless)
    whole = decode_picture(data).image
    monkeypatch.delattr(pictures, "_decode_in_strips")
    image, size = decode_picture(data, longest=96)
    assert size == (384, 256)
    assert difference(image, cv2.resize(whole, (96, 64), interpolation=cv2.INTER_AREA)) < 2


@pytest.mark.parametrize("longest", [None, 96, 54])
def test_the_tiles_of_an_avif_are_put_in_their_places(longest):
    # The chart in 3×2 tiles of 10 bits, transparent in its top left quarter.
    image, size = decode_picture(TILED.read_bytes(), longest=longest)
    expected = chart(*image.shape[1::-1])
    expected[: image.shape[0] // 2, : image.shape[1] // 2] = 255
    assert size == (384, 256)
    assert difference(image, expected) < 4


@pytest.mark.parametrize("name", ["chart.heic", "tiled.heic", "cropped.heic"])
def test_a_huge_heic_is_read_as_libheif_reads_a_small_one(name, monkeypatch):
    # Tiled: 10 bits in 3×2 tiles, turned and flipped. Cropped: odd sides, and a clear quarter.
    data = HEIC.with_name(name).read_bytes()
    expected, full_size = decode_picture(data, longest=48)
    monkeypatch.setattr(pictures, "_LIBHEIF_PIXELS", 0)
    image, size = decode_picture(data, longest=48)
    assert size == full_size
    assert difference(image, expected) < 4
    with pytest.raises(DruideError, match="damaged"):
        decode_picture(data[:-20], longest=48)


def test_a_damaged_type_of_item_in_a_heic_is_refused():
    with pytest.raises(DruideError, match="damaged"):
        decode_picture(HEIC.read_bytes().replace(b"Exif", b"E\xcfif", 1))


def test_the_black_ink_of_a_cmyk_jpeg_counts():
    inks = PIL.Image.new("CMYK", (96, 64), (0, 100, 200, 60))
    image, _ = decode_picture(saved(inks, "JPEG"))
    assert difference(image, np.asarray(inks.convert("RGB"))) < 2


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [11_400, 60_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    data = bytearray(saved(CHART, "PNG"))
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(TooLargeError, match="128 megapixels"):
        decode_picture(bytes(data))


def test_what_is_no_picture_is_named():
    with pytest.raises(TooLargeError, match="64 MB"):
        decode_picture(bytes(MAX_BYTES + 1))
    with pytest.raises(DruideError, match="empty"):
        decode_picture(b"")
    with pytest.raises(UnsupportedFormatError):
        decode_picture(b"<svg/>")


SAMPLES = [*(saved(CHART, format) for format in FORMATS), HEIC.read_bytes(), TILED.read_bytes()]
SAMPLES.append(saved(CHART, "WEBP", save_all=True, append_images=[PIL.Image.new("RGB", (96, 64))]))


@pytest.mark.parametrize("longest", [None, 32])
@pytest.mark.parametrize("data", SAMPLES, ids=[*FORMATS, "HEIC", "tiled", "animated"])
def test_a_cut_off_file_is_refused(data, longest):
    with pytest.raises(DruideError):
        decode_picture(data[: len(data) * 9 // 10], longest=longest)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("longest", [None, 32])
@given(st.sampled_from(SAMPLES), st.dictionaries(st.integers(0, 300), st.integers(0, 255)))
def test_damage_gives_a_picture_or_our_error(longest, data, changes):
    damaged = bytearray(data)
    for index, value in changes.items():
        damaged[index % len(data)] = value
    try:
        image, _ = decode_picture(bytes(damaged), longest=longest)
    except DruideError:
        return
    assert image.dtype == np.uint8
    assert image.shape[2] == 3


def test_encoding_keeps_the_colours():
    assert np.array_equal(decode_picture(encode_png(CHART)).image, CHART)
    assert difference(decode_picture(encode_jpeg(CHART)).image, CHART) < 4
