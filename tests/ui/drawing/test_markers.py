"""Every class can be told from the others, by its colour and by its shape."""

from itertools import combinations

import numpy as np
import pytest

from logreg_gui.core.data.dataset import MAX_CLASSES
from logreg_gui.ui.drawing.markers import class_look, marker_icon_pixmap
from logreg_gui.ui.theme import DARK, LIGHT


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=["light", "dark"])
def test_no_two_classes_share_a_colour(theme):
    colours = [np.frombuffer(bytes.fromhex(theme.class_colour(style)[1:]), np.uint8) for style in range(MAX_CLASSES)]
    assert min(np.abs(a.astype(int) - b).sum() for a, b in combinations(colours, 2)) > 30


def test_no_two_classes_share_a_shape(qapp):
    def silhouette(style):
        image = marker_icon_pixmap(class_look(LIGHT, style)).toImage()
        return np.frombuffer(image.constBits(), np.uint32) >> 24 > 128

    shapes = [silhouette(style) for style in range(MAX_CLASSES)]
    assert min((a != b).sum() for a, b in combinations(shapes, 2)) >= 4
