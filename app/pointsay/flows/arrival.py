"""Whether typed text went into the field that was clicked."""

import time

from pointsay.control.preview import Preview
from pointsay.control.scene_capture import SceneCapture
from pointsay.flows.target_cache import looks_same
from pointsay.perception.elements import TEXT_INPUTS, Element, Reading
from pointsay.screen.frame import Frame
from pointsay.screen.geometry import Box

_PAINT_SECONDS = 0.6
_FRAME_PIXELS = 4  # a field's border shows the focus, not the text


def field_changes(preview: Preview, scene_capture: SceneCapture) -> bool:
    """Whether the target soon looks different. It will not if it held the same text before. This blocks."""
    before, deadline = preview.scene.frame, time.monotonic() + _PAINT_SECONDS
    inner = _inner(preview.targets[0].box, before)
    while inner:
        is_last = time.monotonic() > deadline
        if not looks_same(
            Frame(before.image.crop(inner)), scene_capture.desktop.capture.grab(before.box_to_desktop(inner))
        ):
            break
        if is_last:
            return False
        time.sleep(0.02)
    return True


def other_changed_field(preview: Preview, now: Frame, reading: Reading) -> Element | None:
    """`reading` is that of `now`."""
    before = preview.scene.frame
    for field in (each for each in reading.elements if each.role in TEXT_INPUTS):
        inner = _inner(before.box_to_image(now.box_to_desktop(field.box)), before)
        if inner and not inner.intersection(preview.targets[0].box):
            old, new = (
                before.image.crop(inner),
                now.image.crop(now.box_to_image(before.box_to_desktop(inner))),
            )
            if not looks_same(Frame(old, scale=now.scale), Frame(new, scale=now.scale)):
                return field
    return None


def _inner(box: Box, frame: Frame) -> Box | None:
    return box.grown(-round(_FRAME_PIXELS * frame.scale)).intersection(frame.box)
