"""Telling a model's last word from a reply that merely holds no call.

A reply without a call ends the task, so one that is empty, or is a call gone wrong, must not pass for that.
"""

import re

from pointsay.llm import errors

MOST_TRIES = 3

_SPECIAL_TOKEN = re.compile(r"<\|\w+\|>|</?s>|<(?:eos|end_of_turn)>")
_WRITTEN_CALL = re.compile(
    r"[<\[]\W{0,2}(?:\w+:)?(?:tool.?(?:call|use|request)|function(?:.?call|=)|invoke\b)|```tool"
    r"|\bto=(?:functions|computer)\b"
    r"|\{\s*[\"'](?:action|reason)[\"']\s*:|[\"'](?:arguments|parameters|tool_calls)[\"']\s*:\s*[{\[\"']"
    r"|\b(?:computer|(?:left_|double_)?click|pyautogui\.\w+)\([^)]|^Action: ?\w"
    r"|[\"']name[\"']\s*:\s*[\"']computer|\A\s*(?:```\w*\s*)?\{[^}]*\Z",
    re.I | re.M,
)
# The prompt asks for such a sentence before each call, and small models often stop after it.
_ANNOUNCED_STEP = re.compile(
    r"(?:\A|[.!?]\s+|\n)(?:(?:now|next|first|then|so),? )?"
    r"(?:I(?: will|['’]ll|(?: am|['’]m) going to| need to)|let me|let['’]s) (?:(?:now|first|next) )?"
    r"(?:(?:\w+-)?click|type|press|scroll|drag|select|choose|open|enter|take a screenshot)\b"
    r"(?:[^.!?\n]|[.!?]\S)*[.!:…]*\Z",
    re.I,
)
_LONGEST = 4000  # characters that are searched for an announced step, from the end

EMPTY = "was empty"
CUT_OFF = "was cut off"
UNREADABLE = "could not be read as a call or as an answer"
NO_CALL = "named a step but made no call"

_ERRORS: dict[str, type[errors.ModelError]] = {EMPTY: errors.EmptyReply, CUT_OFF: errors.CutOffReply}


def flaw_in(text: str) -> str | None:
    """Why `text`, from a reply that holds no call, is not a final answer. None if it is one."""
    if _WRITTEN_CALL.search(text):
        return UNREADABLE
    text = _SPECIAL_TOKEN.sub("", text).strip()
    if not any(map(str.isalnum, text)):
        return EMPTY
    return NO_CALL if _ANNOUNCED_STEP.search(text[-_LONGEST:]) else None


def reminder(flaw: str, model: str, tries: int) -> str:
    """What to tell the model after its `tries`th such reply in a row. After the last, this raises."""
    if tries >= MOST_TRIES:
        raise _ERRORS.get(flaw, errors.UnreadableReply)(
            f"The task is not finished: {model} was asked {tries} times, and its reply {flaw}. "
            "Try again, or choose another model."
        )
    return (
        f"Your last reply {flaw}, so nothing was done. Make the next call or, "
        "if the task is finished or cannot be done, give your answer in plain words."
    )
