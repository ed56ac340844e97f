"""What the log keeps of a preview, and what it must not."""

import io
import time
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from pointsay.control import summaries
from pointsay.control.log import Entry, LogOutcome
from pointsay.control.preview import Preview
from pointsay.grounding.drawing import marked
from pointsay.language.step import MASK, Step
from pointsay.screen.geometry import Box

THUMBNAIL_SIZE = (192, 120)
_LONGEST_DETAIL = 8000
_SHORTEST_SECRET = 4  # masking every "1" would leave nothing to read


def entry_for(
    preview: Preview,
    outcome: LogOutcome,
    *,
    origin: str,
    secrets: Collection[str] = (),
    details: Mapping[str, Any] | None = None,
) -> Entry:
    """`secrets` were typed earlier; a model may quote them in its reasons."""
    if preview.status != "found":  # the field that was meant may be a password field
        preview = replace(preview, secret=True)
    step = preview.step if isinstance(preview.step, Step) else None
    if step and step.verb == "type" and preview.masks_text:
        step = replace(step, text="", secret=True)
    facts = {**_facts(preview), **(details or {})}
    return Entry(
        time=time.time(),
        summary=summaries.report(preview, done=outcome == "done"),
        outcome=outcome,
        message="" if preview.status == "found" else summaries.proposal(preview),
        origin=origin,
        source=" + ".join(dict.fromkeys(result.source for result in preview.results)),
        ms=round(preview.ms, 1),
        step=step,
        details=_cleaned(facts, [secret for secret in secrets if len(secret) >= _SHORTEST_SECRET]),
        thumbnail=_thumbnail(preview),
    )


def action_dicts(preview: Preview) -> list[dict[str, Any]]:
    """The CLA of a preview as JSON, with secret text masked."""
    actions = preview.actions() if preview.status == "found" else []
    dicts = [action.model_dump(mode="json", exclude_none=True, exclude={"logs"}) for action in actions]
    return [{**each, "text": MASK} if "text" in each and preview.masks_text else each for each in dicts]


def _facts(preview: Preview) -> dict[str, Any]:
    frame = preview.scene.frame
    return {
        "window": preview.window.title if preview.window else "",
        "actions": action_dicts(preview),
        "looks": [
            {**result.to_json(frame), "note": result.note, **result.details} for result in preview.results
        ],
    }


def _cleaned(value: Any, secrets: list[str]) -> Any:
    if isinstance(value, str):
        for secret in secrets:
            value = value.replace(secret, MASK)
        return value[:_LONGEST_DETAIL]
    if isinstance(value, Mapping):
        return {key: _cleaned(each, secrets) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_cleaned(each, secrets) for each in value]
    return value


def _thumbnail(preview: Preview) -> bytes:
    frame, (width, height) = preview.scene.frame, THUMBNAIL_SIZE
    if preview.targets:
        x, y = preview.targets[0].point
        left = max(0, min(x - width // 2, frame.box.width - width))
        top = max(0, min(y - height // 2, frame.box.height - height))
        picture = marked(frame.image, preview.results[:1], Box(left, top, left + width, top + height))
    else:
        window = preview.window and frame.box_to_image(preview.window.box).intersection(frame.box)
        picture = frame.image.crop(window or frame.box)
        picture.thumbnail(THUMBNAIL_SIZE)
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=80)
    return buffer.getvalue()
