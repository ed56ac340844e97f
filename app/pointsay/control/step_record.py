"""A step's one entry in the log: what it keeps, and what it must not."""

import contextlib
import io
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pointsay.control import summaries
from pointsay.control.log import ActionLog, Entry, LogOutcome
from pointsay.control.preview import Preview
from pointsay.control.secrets import SecretMasker, names_a_secret
from pointsay.errors import StorageError
from pointsay.grounding.drawing import marked
from pointsay.grounding.offline import parse_description, words_of
from pointsay.language.step import MASK, Step
from pointsay.screen.geometry import Box

THUMBNAIL_SIZE = (192, 120)
_MOST_SHRINKING = 3
_LONGEST_DETAIL = 8000


class StepRecord:
    """Calls block on the disk. `preview` is the step as it was last proposed, which the entry is about."""

    def __init__(
        self, log: ActionLog, secrets: SecretMasker, origin: str, details: Mapping[str, Any]
    ) -> None:
        self.preview: Preview | None = None
        self.entry: Entry | None = None
        self.sent: list[dict[str, Any]] = []  # the CLA that has gone out, or begun to
        self._log = log
        self._secrets = secrets
        self._origin = origin
        self._details = details
        self._entered: Preview | None = None

    def begin(self, preview: Preview) -> None:
        """Before each input, which may be only a part of the step: what cannot be logged is not done."""
        if self.preview is None or self.preview.step == preview.step:
            self.preview = preview
        if preview.masks_text:
            self._secrets.add(preview.typed)
        if not (self.entry and self.entry.outcome == "started" and self._entered is self.preview):
            self._put(self._entry("started"))

    def end(
        self, outcome: LogOutcome, message: str = "", summary: str = "", *, checked: bool = False
    ) -> None:
        entry = self.entry if self.entry and self._entered is self.preview else self._entry(outcome)
        facts = {"checked": checked} if outcome == "done" else {}
        ended = replace(
            entry,
            outcome=outcome,
            summary=self._secrets.masked(summary) if summary and not self._hides_words else entry.summary,
            message="" if self._hides_words else self._secrets.masked(message),
            details={**entry.details, **facts, **({"actions": self.sent} if self.sent else {})},
        )
        # Once input has gone out, reporting a failure would invite doing it twice.
        with contextlib.suppress(*[StorageError] if self.sent else []):
            self._put(ended)

    def refuse(self, what: str, cause: str) -> None:
        """Log something that came to nothing before it could be previewed."""
        summary, cause = (self._secrets.masked(text) for text in (f"Refused: {what}", cause))
        self._put(Entry(time.time(), summary, "failed", cause, self._origin, details=self._facts({})))

    @property
    def _hides_words(self) -> bool:
        """A description that speaks of a secret, in words that are not on the screen, may hold the secret."""
        preview = self.preview
        if preview is None or not any(map(names_a_secret, preview.descriptions)):
            return False
        seen = " ".join(f"{each.label} {each.reason}" for each in preview.targets)
        terms = (term for words in preview.descriptions for term in parse_description(words).terms)
        unseen = {term.word for term in terms if term.weight and not term.is_noun} - set(words_of(seen))
        return not all(map(names_a_secret, unseen))

    def _put(self, entry: Entry) -> None:
        self.entry = self._log.put(replace(entry, id=self.entry.id if self.entry else 0))
        self._entered = self.preview

    def _entry(self, outcome: LogOutcome) -> Entry:
        preview = self.preview
        assert preview
        if preview.status != "found":  # the field that was meant may be a password field
            preview = replace(preview, secret=True)
        if self._hides_words and isinstance(preview.step, Step):
            names = [f'"{each.label}"' for each in preview.targets if each.label] + [MASK, MASK]
            end = names[1] if preview.step.destination else ""
            results = tuple(replace(result, note="") for result in preview.results)
            step = replace(preview.step, target=names[0], destination=end)
            preview = replace(preview, step=step, results=results)
        kept = preview.step if isinstance(preview.step, Step) else None
        if kept and kept.verb in ("type", "set") and preview.masks_text:
            kept = replace(kept, text="", secret=True)
        frame = preview.scene.frame
        facts = {
            "window": preview.window.title if preview.window else "",
            "actions": action_dicts(preview),
            "looks": [{**each.to_json(frame), "note": each.note, **each.details} for each in preview.results],
        }
        return Entry(
            time=time.time(),
            summary=self._secrets.masked(summaries.report(preview, done=False)),
            outcome=outcome,
            origin=self._origin,
            source=" + ".join(dict.fromkeys(result.source for result in preview.results)),
            ms=round(preview.ms, 1),
            step=kept,
            details=self._facts(facts),
            thumbnail=_thumbnail(preview),
        )

    def _facts(self, facts: Mapping[str, Any]) -> dict[str, Any]:
        """A model may quote in its reasons a secret that was typed earlier."""
        masked: dict[str, Any] = _shortened(self._secrets.masked_json({**facts, **self._details}))
        return masked


def action_dicts(preview: Preview) -> list[dict[str, Any]]:
    """The CLA of a preview as JSON, with secret text masked."""
    actions = preview.actions() if preview.status == "found" else []
    dicts = [action.model_dump(mode="json", exclude_none=True, exclude={"logs"}) for action in actions]
    return [{**each, "text": MASK} if "text" in each and preview.masks_text else each for each in dicts]


def _shortened(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _shortened(each) for key, each in value.items()}
    if isinstance(value, list):
        return [_shortened(each) for each in value]
    return value[:_LONGEST_DETAIL] if isinstance(value, str) else value


def _thumbnail_area(preview: Preview) -> Box:
    """Round the target, with the label that it was named by: one empty field looks like another."""
    target, whole, (width, height) = preview.targets[0], preview.scene.frame.box, THUMBNAIL_SIZE
    area = Box.around(target.point, 16)
    labels = (each.box for each in preview.landmarks or () if each.is_named)
    label = min(labels, key=lambda box: area.union(box).area, default=target.box)
    if (both := area.union(label).grown(8)).width <= _MOST_SHRINKING * width:
        area = both if both.height <= _MOST_SHRINKING * height else area
    factor = max(area.width / width, area.height / height, 1)
    width, height = round(width * factor), round(height * factor)
    left = max(0, min(area.centre.x - width // 2, whole.width - width))
    top = max(0, min(area.centre.y - height // 2, whole.height - height))
    return Box(left, top, left + width, top + height)


def _thumbnail(preview: Preview) -> bytes:
    frame = preview.scene.frame
    if preview.targets:
        picture = marked(frame.image, preview.results[:1], _thumbnail_area(preview))
        picture.thumbnail(THUMBNAIL_SIZE)
    else:
        window = preview.window and frame.box_to_image(preview.window.box).intersection(frame.box)
        picture = frame.image.crop(window or frame.box)
        picture.thumbnail(THUMBNAIL_SIZE)
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=80)
    return buffer.getvalue()
