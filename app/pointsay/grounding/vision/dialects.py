"""Each family of models as data. A new family is one entry here and a sample reply in the tests."""

import re
from dataclasses import dataclass, replace

from pointsay.grounding.vision.sizing import ResizeRule, grid
from pointsay.grounding.vision.spaces import PERCENT, PIXELS, THOUSAND, UNIT, Space

_UNITS = {
    None: "in whole pixels, counted from the top left corner",
    1: "each normalized to the range 0 to 1, where 0.0 is the left or top edge and 1.0 the right or bottom",
}
_ROLE = "You locate things in screenshots."
_ESCAPE = 'If it is not in the screenshot, answer {"found": false}.'
# Ollama's qwen3-vl tags are the thinking models unless they say "instruct", and cannot be told not to.
_THINKING = re.compile(r"think|reason|\bo[1-9]\b|^qwen3-vl(?!.*instruct)(:|$)")
_THINKING_BUDGET = 4096
PIXEL_SIZE = "The screenshot is {}x{} pixels."
REVISION = 2
"""Goes up when a name is to be asked in another way, as a calibration holds only for the way it was made."""


def ask_for(form: str, space: Space) -> str:
    """The system prompt for a model that follows instructions."""
    units = _UNITS.get(space.span, f"each normalized to the range 0 to {space.span}")
    return (
        f"{_ROLE} Give the centre of the one element that the user describes as {form}, {units}. "
        f"Answer with that one point and nothing else. {_ESCAPE}"
    )


@dataclass(frozen=True)
class Dialect:
    """`names` is a pattern for the model's name, in lower case with "-" for any space or underscore."""

    family: str
    names: str
    space: Space
    resize: ResizeRule
    system: str
    question: str = "{}"  # the description takes the place of {}
    max_tokens: int = 128
    refuses: bool = False  # it says so when the thing is absent, where a specialist points anyway
    detail: str | None = None  # OpenAI's switch for how much of the picture the model is shown
    size_line: str = PIXEL_SIZE  # ends the system prompt; the width and height take the place of {}
    thinking_off: bool = False  # its chat template thinks unless told not to
    since: int = 1  # the `REVISION` that brought this entry

    def budget(self, model: str) -> int:
        return max(self.max_tokens, _THINKING_BUDGET if _THINKING.search(model.lower()) else 0)


def _general(
    family: str,
    names: str,
    space: Space,
    resize: ResizeRule,
    *,
    form: str = 'JSON, {"x": x, "y": y}',
    max_tokens: int = _THINKING_BUDGET,
    detail: str | None = None,
) -> Dialect:
    return Dialect(family, names, space, resize, ask_for(form, space), "{}", max_tokens, True, detail)


def _acting(action: str) -> str:
    return f"You operate a computer from screenshots. Reply with exactly one action, written as: {action}"


_ANY = ResizeRule()
_Y_FIRST = Space(1000, y_first=True)
_QWEN2 = grid(28, 3136, 12_845_056)
_QWEN3 = grid(32, 65_536, 16_384 * 32 * 32)
_PAIR = f"{_ROLE} Answer with the centre of the described element as a single pair: (x, y)"
_TARS = _acting("Action: click(start_box='(x,y)')")
_TOOL_CALL = _acting(
    '<tool_call>{"name": "computer_use", "arguments": {"action": "left_click", "coordinate": [x, y]}}'
    "</tool_call>"
)
_TERMINATE = f'{_TOOL_CALL} If the element is absent, use the action "terminate".'
_PYAUTOGUI = _acting("pyautogui.click(x=..., y=...)")
_HOLO = f'{_ROLE} Answer with the place to click as JSON: {{"x": x, "y": y}}'
_MAI = (
    f"{_ROLE} Reason briefly inside <grounding_think></grounding_think>, "
    'then give the point as <answer>{"coordinate": [x, y]}</answer>'
)
_VENUS = "Give the centre of this element as [x,y], or [-1,-1] if it is not there: {}"
_POINT_2D = 'JSON, {"point_2d": [x, y]}'
_BOX = "Find this element in the screenshot and give its bounding box: {}"
_BOX_2D = 'Give the bounding box of this element, or {{"found": false}} if it is not in the image: {}'
_SQUARE = "The screen's resolution is 1000x1000."  # what such models were trained on, whatever the picture
_OWL_15 = Dialect("GUI-Owl 1.5", r"gui-?owl-?1[.-]?5", THOUSAND, _QWEN3, _TERMINATE, max_tokens=512)

# The first match wins, so models trained from another come before it, and later versions before earlier.
DIALECTS = (
    Dialect("Doubao UI-TARS", r"doubao.*tars|tars.*doubao", THOUSAND, _ANY, _TARS, max_tokens=512),
    Dialect("UI-TARS 1.5", r"tars-?1[.-]?5", PIXELS, grid(28, 78_400, 12_845_056), _TARS, max_tokens=512),
    Dialect("UI-TARS 1.0", r"ui-?tars", THOUSAND, grid(28, 78_400, 2_116_800), _TARS, max_tokens=512),
    Dialect("GTA1", r"gta-?1", PIXELS, grid(28, 3136, 8_847_360), _PAIR),
    Dialect("Holo2", r"holo-?[2-9]", THOUSAND, grid(32, 65_536, 16_777_216), _HOLO, max_tokens=2048),
    Dialect("Holo1", r"holo-?1", PIXELS, grid(28, 3136, 1_003_520), _HOLO),
    Dialect("OS-Atlas", r"os-?atlas", THOUSAND, _ANY, "", _BOX),
    Dialect("UGround", r"uground", THOUSAND, _ANY, _PAIR),
    Dialect("Jedi", r"jedi", PIXELS, grid(28, 3136, 2_116_800), _TOOL_CALL, max_tokens=256),
    Dialect("MAI-UI", r"mai-?ui", THOUSAND, grid(32, 1024, 6_553_600), _MAI, max_tokens=1024),
    replace(_OWL_15, size_line=_SQUARE, since=2),
    _OWL_15,
    Dialect("GUI-Owl 1.0", r"gui-?owl", PIXELS, _QWEN2, _TOOL_CALL, max_tokens=512),
    Dialect("OpenCUA 0-1", r"opencua.*(qwen2-|a3b)", UNIT, _QWEN2, _PYAUTOGUI, max_tokens=512),
    Dialect("OpenCUA", r"opencua", PIXELS, _QWEN2, _PYAUTOGUI, max_tokens=512),
    Dialect("Aguvis", r"aguvis", UNIT, _ANY, _PYAUTOGUI, max_tokens=512),
    Dialect(
        "Fara 1.5",
        r"\bfara-?(1[.-]?5|[2-9](?!\d*b))",
        THOUSAND,
        grid(32, 3136, 12_845_056),
        _TOOL_CALL,
        max_tokens=1024,
        size_line=_SQUARE,
        since=2,
    ),
    Dialect("Fara-7B", r"\bfara\b", PIXELS, _QWEN2, _TOOL_CALL, max_tokens=512, since=2),
    Dialect(
        "UI-Venus 2",
        r"venus-?[2-9](?!\d*b)",
        THOUSAND,
        _QWEN3,
        "",
        _VENUS,
        max_tokens=1024,
        thinking_off=True,
        since=2,
    ),
    Dialect("UI-Venus 1.5", r"venus-?1[.-]?5", THOUSAND, _QWEN3, "", _VENUS),
    Dialect("UI-Venus 1.0", r"ui-?venus", PIXELS, grid(28, 2_000_000, 4_800_000), "", _BOX),
    _general("Qwen3-VL", r"qwen-?[3-9](?!\d|b)", THOUSAND, _QWEN3, form=_POINT_2D, max_tokens=1024),
    Dialect("Qwen2.5-VL", r"qwen-?2[.-]?5", PIXELS, _QWEN2, ask_for(_POINT_2D, PIXELS), max_tokens=256),
    Dialect("Qwen2-VL", r"qwen-?2", THOUSAND, _QWEN2, "", _BOX),
    _general("Doubao", r"doubao", THOUSAND, _ANY),
    _general("GLM", r"glm", THOUSAND, _ANY),
    _general("Kimi and MiniMax", r"kimi|minimax", THOUSAND, _ANY),
    Dialect("Molmo2", r"molmo-?[2-9](?!\d*b)", THOUSAND, _ANY, "", "Point to {}", max_tokens=256, since=2),
    Dialect("Molmo", r"molmo", PERCENT, _ANY, "", "Point to {}", max_tokens=256),
    Dialect("Moondream", r"moondream", UNIT, _ANY, "", "Point: {}"),
    Dialect("LLaVA", r"llava", Space(1, padded=True), _ANY, "", _BOX),
    Dialect("Gemma 4", r"gemma-?[4-9](?!\d*b)", _Y_FIRST, _ANY, "", _BOX_2D, _THINKING_BUDGET, since=2),
    _general("Gemini computer use", r"gemini.*computer", THOUSAND, _ANY),
    _general("Gemini", r"gemini", _Y_FIRST, _ANY, form='JSON, {"point": [y, x]}'),
    _general(
        "Claude, large pictures",
        r"claude-(opus-4[.-][7-9]\b|(opus|sonnet)-[5-9]\b)",
        PIXELS,
        ResizeRule(max_pixels=4784 * 28 * 28, max_long=2576, on_grid=True),
    ),
    _general("Claude", r"claude", PIXELS, ResizeRule(max_pixels=1568 * 28 * 28, max_long=1568, on_grid=True)),
    _general(
        "GPT-5.4 and later",
        r"gpt-(5\.([4-9]|\d\d)|[6-9])(?!.*(mini|nano))",
        PIXELS,
        ResizeRule(factor=1, max_long=6000),
        detail="original",
    ),
    _general(
        "GPT-4o",
        r"gpt-[4-9]|\bo[1-9]\b",
        PIXELS,
        ResizeRule(factor=1, max_long=2048, max_short=768),
        form="(x, y)",
        detail="high",
    ),
)
UNKNOWN = _general("unknown", "", PIXELS, _ANY, form="(x, y)", max_tokens=1024)


def dialect_for(model: str, revision: int = REVISION) -> Dialect:
    name = re.sub(r"[ _]", "-", model.lower())
    known = (dialect for dialect in DIALECTS if dialect.since <= revision)
    return next((dialect for dialect in known if re.search(dialect.names, name)), UNKNOWN)
