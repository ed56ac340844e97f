"""Descriptions and screens in other languages."""

import pytest

from pointsay.control.summaries import doubt
from pointsay.grounding.offline.screen.index import ScreenIndex
from pointsay.grounding.offline.translation.descriptions import translate
from pointsay.perception.elements import Role
from tests.offline.screens import Screen, editor, form, invoices
from tests.offline.test_wording import WORDINGS

ON_ENGLISH_SCREENS = [
    (form, "Klicke auf die Schaltfläche Speichern", "Save"),
    (form, "das Feld unter Nachname", "Email"),
    (editor, "das Druckersymbol", "printer"),
    (form, "le bouton à gauche de Reset", "Cancel"),
    (form, "le champ du nom de famille", "Last name"),
    (editor, "l'icône de la corbeille", "trash can"),
    (form, "el botón verde", "Save"),
    (invoices, "la pestaña Clientes", "Customers"),
    (invoices, "o botão Excluir na linha de 1044", "delete 1044"),
    (form, "il menu a tendina Paese", "Country"),
    (form, "点击取消按钮", "Cancel"),
    (form, "Reset 右边的按钮", "Save"),
    (editor, "工具栏中的第三个图标", "scissors"),
    (form, "保存ボタンをクリックしてください", "Save"),
    (editor, "右上の歯車アイコン", "gear"),
]
LABELS = {
    "de": ("Speichern", "Speichern unter", "Abbrechen", "Einstellungen", "Benutzername"),
    "fr": ("Enregistrer", "Enregistrer sous", "Annuler", "Paramètres", "Nom d'utilisateur"),
    "es": ("Guardar", "Guardar como", "Cancelar", "Configuración", "Nombre de usuario"),
    "pt": ("Salvar", "Salvar como", "Cancelar", "Configurações", "Nome de usuário"),
    "it": ("Salva", "Salva con nome", "Annulla", "Impostazioni", "Nome utente"),
    "zh": ("保存(S)", "另存为", "取消", "设置", "用户名"),
    "ja": ("保存", "名前を付けて保存", "キャンセル", "設定", "ユーザー名"),
}


def dialog(language):
    screen, (*buttons, field) = Screen(), LABELS[language]
    for place, (key, text) in enumerate(zip(("save", "save as", "cancel", "settings"), buttons, strict=True)):
        screen.button(text, 40 + 220 * place, 300, key)
    screen.field(field, 40, 100, key="user")
    return screen


@pytest.mark.parametrize(("make", "description", "key"), ON_ENGLISH_SCREENS)
def test_other_languages_on_an_english_screen(look, make, description, key):
    screen = make()
    result = look(description, screen)
    assert result.target and screen.named[key].box.contains(result.target.point), result.candidates[:2]


@pytest.mark.parametrize("language", LABELS)
def test_english_on_a_screen_in_another_language_is_shown_as_a_translation(look, language):
    screen = dialog(language)
    for description, key in (("Save", "save"), ("Save As", "save as"), ("the username field", "user")):
        result = look(description, screen)
        assert result.target and result.target.box == screen.named[key].box, description
        assert result.details["translated"] and "by translation" in result.target.reason
    assert look("the Print button", screen).status == "not_found"


@pytest.mark.parametrize(
    ("language", "description", "key"),
    [
        ("de", "die Schaltfläche rechts von Abbrechen", "settings"),
        ("fr", "le bouton Enregistrer sous", "save as"),
        ("es", "haz clic en el campo Nombre de usuario", "user"),
        ("pt", "o botão Cancelar", "cancel"),
        ("it", "il pulsante Salva", "save"),
        ("zh", "取消左边的按钮", "save as"),
        ("ja", "ユーザー名の入力欄", "user"),
    ],
)
def test_a_label_in_the_screens_own_language_is_no_translation(look, language, description, key):
    screen = dialog(language)
    result = look(description, screen)
    assert result.target and result.target.box == screen.named[key].box, result.candidates[:2]
    assert "translated" not in result.details


@pytest.mark.parametrize(
    ("make", "description"),
    [
        (form, "Speichern unter"),
        (form, "le bouton Imprimer"),
        (form, "全部保存"),
        (invoices, "Löschen in der Zeile von 1049"),
        (invoices, "删除张三丰"),
    ],
)
def test_a_near_miss_is_not_found_in_translation_either(look, make, description):
    assert look(description, make()).status != "found"


def test_english_is_left_alone():
    for make, description, _ in (
        case for kind, cases in WORDINGS.items() if kind != "script" for case in cases
    ):
        assert translate(description, ScreenIndex(make().reading()).names.labels) is None, description


def test_a_script_that_cannot_be_read_is_not_said_to_be_absent(look):
    result = look("Отправить", form())
    assert "Cyrillic text cannot be read" in result.note
    assert "not on the screen" not in doubt("Отправить", result)
    reported = Screen()
    reported.text("Save", 40, 40, Role.BUTTON).sources = frozenset({"tree"})
    assert not look("Отправить", reported).note
