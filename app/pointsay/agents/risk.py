"""Steps that look hard to undo. It goes by words, and would rather ask once too often than once too few."""

import re
from collections.abc import Iterable, Iterator

from pointsay.actions import (
    CLA,
    ClickAction,
    DragAction,
    HoldKeyAction,
    KeyDownAction,
    MouseDownAction,
    MouseUpAction,
    PressAction,
    TypeAction,
)
from pointsay.agents.action_kinds import planner_step
from pointsay.control.preview import Preview
from pointsay.language.step import Step
from pointsay.perception.elements import Element, Reading, Role, State
from pointsay.screen.geometry import ImagePoint
from pointsay.tools.listing import called

_DELETE, _SEND, _RUN = "delete something", "send something", "run a command that cannot be undone"
_SETTING = ("choose", "tick", "untick", "set", "menu")
_WORDS = {
    _DELETE: r"delet(e|es|ing|ion)|remov(e|es|ing|al)|eras(e|es|ing)|discard(ing)?|trash|recycle bin"
    r"|wip(e|ing)|uninstall(ing)?|overwrit(e|ing)|destroy|purge|shred|clear all|reset|revoke|do(n.?t| not) save"
    r"|without saving|format (the )?(disk|drive|partition)|replace (it|all|the file)"
    r"|löschen|entfernen|verwerfen|supprimer|effacer|eliminar?|borrar|excluir|удалить|删除|刪除|削除|삭제",
    _SEND: r"send(s|ing)?|submit(s|ting)?|publish(ing)?|post(ing)?|upload(ing)?|share"
    r"|(ab)?senden|envoyer|enviar|invia|отправить|发送|發送|送信|보내기",
    "spend money": r"pay(s|ing|ment)?|buy(ing)?|purchas(e|ing)|check ?out|transfer|donate|subscribe"
    r"|(place|confirm) (\w+ )?order|order now|book now"
    r"|bezahlen|kaufen|bestellen|payer|acheter|pagar|comprar|оплатить|купить|支付|购买|購入|결제",
    "close your session": r"shut ?down|power off|reboot|(log|sign) ?(out|off)",
}
# Scripts without spaces have no word boundaries, so only Latin and Cyrillic letters count as neighbours.
_PATTERNS = {harm: re.compile(rf"(?<![a-zа-я])({words})(?![a-zа-я])", re.I) for harm, words in _WORDS.items()}
_COMMAND = re.compile(
    r"(^|[\s;&|(])(rm|rmdir|del|rd|shred|mkfs\S*|dd|sudo|remove-item|shutdown|reboot)\s"
    r"|\b(drop|truncate) (table|database)\b|\bdelete from\b|\bgit (push|reset|clean)\b",
    re.I,
)
_AGREES = re.compile(r"yes\b.*|ok|okay|confirm|continue|proceed|replace|ja|oui|s[ií]|да", re.I)
_ENTER = {"enter", "\n", "\r"}


def warning_about(preview: Preview, reading: Reading, reason: str, pointer: ImagePoint | None) -> str:
    """A sentence for the person, or "" when the step looks harmless. `reason` is the model's."""
    for action in preview.actions():
        if harm := _harm_of_keys(action):
            return f"This may {harm}."
        if warning := _warning_in(_evidence(action, preview, reading, reason, pointer)):
            return warning
    is_setting = isinstance(preview.step, Step) and preview.step.verb in _SETTING
    return _warning_in(target.label for target in preview.targets) if is_setting else ""


def warning_about_call(action: CLA, reason: str) -> str:
    """Before any look, for a step of several inputs: only its words tell where a menu path or a list ends."""
    step = planner_step(action)
    if step is None or step.verb not in (*_SETTING, "launch", "go to", "close"):
        return ""
    if step.verb == "go to" and "?" in step.text:
        return f"This may {_SEND}: the address has a query."
    if step.verb == "set" and _COMMAND.search(step.text):
        return f"This may {_RUN}."
    return _warning_in((*reversed(step.values), step.text, step.target, reason))


def _warning_in(texts: Iterable[str]) -> str:
    for text in texts:
        for harm, pattern in _PATTERNS.items():
            if found := pattern.search(text):
                return f'This may {harm} ("{found[0]}").'
    return ""


def _keys_of(action: CLA) -> set[str]:
    if isinstance(action, TypeAction):
        return {"enter"} if action.enter_after or _ENTER & set(action.text) else set()
    if isinstance(action, PressAction | KeyDownAction | HoldKeyAction):
        return {"enter" if key in _ENTER else re.sub(r"(?<=.)(left|right)$", "", key) for key in action.keys}
    return set()


def _harm_of_keys(action: CLA) -> str:
    keys = _keys_of(action)
    if isinstance(action, TypeAction) and _COMMAND.search(action.text):
        return _RUN
    if "delete" in keys or ("backspace" in keys and keys & {"win", "command"}):
        return _DELETE
    return _SEND if "enter" in keys and keys & {"ctrl", "win", "command"} else ""


def _evidence(
    action: CLA, preview: Preview, reading: Reading, reason: str, pointer: ImagePoint | None
) -> Iterator[str]:
    """The words that tell what an action sets off."""
    if isinstance(action, ClickAction | DragAction | MouseDownAction | MouseUpAction):
        if isinstance(preview.step, Step) and preview.step.verb == "type":
            return  # the click only puts the caret in a field
        yield from (target.label for target in preview.targets)
        yield from preview.step.descriptions if isinstance(preview.step, Step) else ()
        for point in [target.point for target in preview.targets] or ([pointer] if pointer else []):
            if element := reading.at(point):
                yield from (called(element), element.name, element.description)
                if _AGREES.fullmatch(called(element).strip()):
                    yield from (called(each) for each in reading.elements if each.window is element.window)
        yield reason
    elif keys := _keys_of(action):
        if keys & {"enter", "space", " "}:
            yield from (called(each) for each in reading.elements if _answers_to_enter(each))
        yield reason


def _answers_to_enter(element: Element) -> bool:
    """What has the focus, the question of a dialog, and a form's or a chat's Send button."""
    if element.states & {State.BEHIND, State.BLOCKED, State.DISABLED} or element.role.is_container:
        return False
    if State.FOCUSED in element.states or (element.window and element.window.role is Role.DIALOG):
        return True
    # Enter never presses a window's Delete button unless that has the focus.
    return element.role is Role.BUTTON and not _PATTERNS[_DELETE].search(called(element))
