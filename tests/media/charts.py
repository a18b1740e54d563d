import numpy as np


def chart(width, height):
    """Four colours, one a quarter: every turn, flip and swap of channels changes it."""
    colours = np.array([[[204, 51, 51], [51, 153, 51]], [[51, 51, 204], [204, 204, 102]]], np.uint8)
    return colours[np.ix_(np.arange(height) * 2 // height, np.arange(width) * 2 // width)]


def difference(image, expected):
    assert image.shape == expected.shape
    return np.abs(image.astype(int) - expected).mean()
