"""What an unattended step accepts when the description or the screen is not in English."""

import pytest
from PIL import Image

from pointsay.grounding.offline.ranking import rank
from pointsay.grounding.offline.screen.index import ScreenIndex
from pointsay.grounding.strictness import Wanted, judged
from pointsay.screen.frame import Frame
from pointsay.screen.scene import Scene
from tests.offline.screens import Screen
from tests.offline.test_languages import LABELS, ON_ENGLISH_SCREENS, dialog

SCENE = Scene(Frame(Image.new("RGB", (1280, 800))))


def watched_and_unwatched(description, screen):
    reading = screen.reading()
    result = rank(description, ScreenIndex(reading))
    return result, judged(Wanted(description, to_act_on=True), result, SCENE, reading)


def buttons(*labels):
    screen = Screen()
    for place, label in enumerate(labels):
        screen.button(label, 40 + 220 * place, 300, label)
    return screen


@pytest.mark.parametrize(
    ("description", "labels"),
    [
        *(
            (description, (label, "Cancel"))
            for description in ("Speichern", "le bouton Enregistrer", "保存ボタン")
            for label in ("Don't save", "Save as", "Save all")
        ),
        *(
            (description, (label, "Abbrechen", "Einstellungen"))
            for description in ("Save", "Speichern", "die Schaltfläche Speichern")
            for label in ("Nicht speichern", "Speichern unter", "Alle speichern")
        ),
        ("Löschen", ("Delete account", "Cancel")),
        ("Delete", ("Konto löschen", "Abbrechen")),
        ("Guardar", ("No guardar", "Cancelar", "Configuración")),
        ("Enregistrer", ("Enregistrer sous", "Annuler", "Paramètres")),
    ],
)
def test_an_opposite_or_wider_label_is_refused(description, labels):
    watched, unwatched = watched_and_unwatched(description, buttons(*labels))
    assert watched.target.label == labels[0]
    assert unwatched.status == "not_found" and labels[0] in unwatched.note


@pytest.mark.parametrize(
    ("description", "screen"),
    [
        *((description, make()) for make, description, _ in ON_ENGLISH_SCREENS),
        *((text, dialog(language)) for language in LABELS for text in ("Save", "the username field")),
        ("die Schaltfläche rechts von Abbrechen", dialog("de")),
        ("haz clic en el campo Nombre de usuario", dialog("es")),
        ("点击保存按钮", dialog("zh")),
        ("Bestellung", buttons("Bestellung absenden", "Abbrechen", "Einstellungen")),
    ],
)
def test_what_fits_is_accepted(description, screen):
    watched, unwatched = watched_and_unwatched(description, screen)
    assert unwatched.target and unwatched.target.box == watched.target.box, unwatched.note
