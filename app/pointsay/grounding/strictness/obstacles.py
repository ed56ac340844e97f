"""Why a target that is there would not take a click."""

from pointsay.grounding.result import Candidate, name_of
from pointsay.grounding.screen_text import element_of
from pointsay.perception.elements import Reading, Role, State
from pointsay.screen.scene import Scene
from pointsay.screen.stacking import front_program, open_menus, same_program, window_of


def obstacle(target: Candidate, scene: Scene, reading: Reading) -> str:
    """A sentence, or "" when nothing is in the way."""
    element, window = element_of(target, reading), window_of(scene, target.point)
    if element and State.DISABLED in element.states:
        return f"{name_of(target)[0].upper()}{name_of(target)[1:]} is disabled."
    is_outside = window and not window.popup and target.role is not Role.MENU_ITEM
    if window and is_outside and any(same_program(menu, window) for menu in open_menus(scene.windows)):
        return f'An open menu would take the click meant for {name_of(target)}. Close it: "press esc".'
    return dialog_over(target, scene, reading)


def dialog_over(target: Candidate, scene: Scene, reading: Reading) -> str:
    element, window = element_of(target, reading), window_of(scene, target.point)
    if element is None or State.BLOCKED not in element.states:
        return ""
    if open_menus(scene.windows) or any(each.role is Role.MENU for each in reading.elements):
        return ""
    dialog = next(
        (each for each in reversed(reading.elements) if _is_front_dialog(each.role, each.states)), None
    )
    front = front_program(scene.windows)
    title = front.title if front and window and front.id != window.id else dialog.name if dialog else ""
    named = f'The dialog "{title[:40]}"' if title else "A dialog"
    return f"{named} is open over {name_of(target)}."


def _is_front_dialog(role: Role, states: frozenset[State]) -> bool:
    return role is Role.DIALOG and State.BEHIND not in states
