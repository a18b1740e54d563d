import cv2
import numpy as np
import pytest

from druide.media.pictures import encode_png
from tests.skin.scenes import overlap, portrait


def post(server, image, **query):
    return server.http.post("/v1/skin", params=query, content=encode_png(image))


def picture_in(response):
    assert response.headers["content-type"] == "image/png"
    return cv2.imdecode(np.frombuffer(response.content, np.uint8), cv2.IMREAD_UNCHANGED)


@pytest.mark.parametrize("method", ["adaptive", "bigaussian", "gaussian"])
def test_each_method_gives_each_output(server, method):
    image, truth = portrait()
    assert overlap(picture_in(post(server, image, method=method)), truth) > 0.8
    likelihood = picture_in(post(server, image, method=method, output="likelihood"))
    assert likelihood[truth > 0].mean() > likelihood[truth == 0].mean() + 50
    rebuilt = picture_in(post(server, image, method=method, output="reconstructed"))
    assert (rebuilt[:20, :, ::-1] == image[:20]).all()


def test_a_grey_picture_and_a_wrong_option_are_explained(server):
    image, mask = portrait()
    grey, wrong = post(server, mask), post(server, image, method="best")
    assert (grey.status_code, wrong.status_code) == (422, 422)
    assert "no colour" in grey.json()["detail"]
    assert "adaptive" in wrong.json()["detail"]
