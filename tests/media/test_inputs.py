import pytest

from druide.errors import DruideError
from druide.media.inputs import check_outputs, is_picture, list_inputs
from druide.media.pictures import encode_png
from tests.media.charts import chart


def test_a_folder_lists_its_media_in_natural_order(tmp_path):
    names = ["2.jpg", "10.JPG", "scan", "写真 1/a.mp4"]
    for name in [*names, "._2.jpg", ".cache/b.jpg", "labels.csv"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "scan").write_bytes(encode_png(chart(8, 8)))
    assert [found.name for found in list_inputs(tmp_path)] == names


def test_a_file_keeps_the_name_that_was_given():
    assert list_inputs("./clips//a.mp4")[0].name == "./clips//a.mp4"


def test_an_empty_folder_is_an_error(tmp_path):
    with pytest.raises(DruideError, match="no pictures"):
        list_inputs(tmp_path)


def test_content_outranks_the_suffix(tmp_path):
    (tmp_path / "a.mp4").write_bytes(encode_png(chart(8, 8)))
    assert is_picture(tmp_path / "a.mp4")


def test_outputs_may_not_land_on_an_input_or_each_other(tmp_path):
    photo = tmp_path / "a.jpg"
    photo.touch()
    (tmp_path / "soft.jpg").symlink_to(photo)
    (tmp_path / "hard.jpg").hardlink_to(photo)
    for name in ("a.jpg", "soft.jpg", "hard.jpg", "new/../a.jpg"):
        with pytest.raises(DruideError, match="is an input"):
            check_outputs([tmp_path / name], [photo])
    with pytest.raises(DruideError, match="Two outputs"):
        check_outputs([tmp_path / "b.jpg"] * 2, [photo])
    check_outputs([tmp_path / "b.jpg"], [photo])
