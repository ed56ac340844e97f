"""Why a target that is there would not take a click."""

from pointsay.grounding.result import Candidate, name_of, shortened
from pointsay.grounding.screen_text import element_of
from pointsay.perception.colours import DIMMED
from pointsay.perception.elements import Element, Reading, Role, Source, State
from pointsay.screen.geometry import Box
from pointsay.screen.scene import Scene, Window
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
    window, front = window_of(scene, target.point), front_program(scene.windows)
    if window and (window.blocked or (front and _awaits_answer(front, window, scene, reading))):
        title = front.title if front and front.id != window.id else ""
    elif dialog := _blocking_dialog(element_of(target, reading), scene, reading):
        title = dialog.name
    else:
        return ""
    named = f'The dialog "{shortened(title, 40)}"' if title else "A dialog"
    return f"{named} is open over {name_of(target)}."


def _awaits_answer(front: Window, under: Window, scene: Scene, reading: Reading) -> bool:
    """LibreOffice and Tk do not tell the desktop that a dialog is modal. One that is not has Close, and no OK."""
    is_its_dialog = front.dialog and front.id != under.id and not under.popup and same_program(front, under)
    if not is_its_dialog or any(node.window == front.id for node in scene.nodes):
        return False
    box = scene.frame.box_to_image(front.box)
    return any(
        each.role is Role.BUTTON
        and each.text.casefold() in ("ok", "cancel")
        and box.contains(each.box.centre)
        for each in reading.elements
    )


def _blocking_dialog(element: Element | None, scene: Scene, reading: Reading) -> Element | None:
    """The tree says whether one is modal. In pixels alone, a modal one dims what is behind it."""
    if element is None or State.BLOCKED not in element.states or element.window is None:
        return None
    if open_menus(scene.windows) or any(each.role is Role.MENU for each in reading.elements):
        return None
    dialogs = (
        each for each in reading.elements if each.role is Role.DIALOG and State.BEHIND not in each.states
    )
    dialog = next(dialogs, None)
    if dialog is None or Source.TREE in dialog.sources:
        return dialog
    inside, behind = (_brightest(scene, box) for box in (dialog.box, element.box.grown(element.box.height)))
    return dialog if behind < DIMMED * inside else None


def _brightest(scene: Scene, box: Box) -> int:
    picture = scene.frame.image.crop(box.intersection(scene.frame.box) or box).convert("L")
    return max(level for level, count in enumerate(picture.histogram()) if count)
