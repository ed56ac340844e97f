"""The outline that belongs to a caption."""

import numpy as np

from pointsay.perception.control_outlines import outline_beside
from pointsay.screen.geometry import Box


def test_a_list_is_found_under_a_caption_whose_letters_touch_it():
    pixels = np.full((200, 200, 3), 192, np.uint8)
    pixels[30:150, 20:140] = 255
    pixels[18:30, 20:70:3] = 0
    caption = Box(20, 18, 70, 30)
    found = outline_beside(pixels, caption, Box(0, 0, 200, 200), [caption], 12)
    assert found and found.share_inside(Box(20, 30, 140, 150)) > 0.95
