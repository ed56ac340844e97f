import pytest

from pointsay.control.secrets import SecretMasker, names_a_secret
from pointsay.runner.restyling import Likeness, is_inserted, likeness


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("ab12 3cd", "AB12 3CD"),
        (" Ann  Lee", "Ann Lee"),
        ("12.5", "12.50"),
        ("12.5", "12,50 €"),
        ("1250", "$1,250.00"),
        ("5551234567", "(555) 123-4567"),
        ("05032027", "05/03/2027"),
        ("5/3/2027", "05/03/2027"),
        ("DE89370400440532013000", "DE89 3704 0044 0532 0130 00"),
        ("O'Neil", "O’Neil"),
    ],
)
def test_a_restyled_value_is_the_same(typed, shown):
    assert likeness(typed, shown) is Likeness.SAME


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("12.50", "1250"),
        ("1250", "12.50"),
        ("1,250", "1250"),
        ("-5", "5"),
        ("007", "7"),
        ("5 kg", "5"),
        ("Newcastle upon Tyne", "Newcastl"),
        ("Manchester", "Mncheter"),
        ("York", "Yorkton"),
        ("a@example.org", "aexampleorg"),
        ("05/03/2027", "03/05/2027"),
        ("Ada", ""),
        ("", "Ada"),
    ],
)
@pytest.mark.parametrize("from_pixels", [False, True])
def test_another_value_is_different(typed, shown, from_pixels):
    assert likeness(typed, shown, from_pixels=from_pixels) is Likeness.DIFFERENT


def test_missing_separators_are_a_style_only_if_they_go_missing_again():
    assert likeness("AB1 2CD", "AB12CD") is likeness("555-123-4567", "5551234567") is Likeness.THINNED
    assert likeness("Newcastle upon Tyne", "NewcastleuponTyne") is Likeness.DIFFERENT


@pytest.mark.parametrize(
    ("before", "after", "is_right"),
    [
        ("New ", "New York", True),
        ("shire", "Yorkshire", True),
        ("in Hull now", "in York now", True),
        ("York", "York", True),
        ("", "Yorkton", False),
        ("Hull", "Yorkton", False),
        ("York ", "York Yok", False),
        ("New York", "New York", False),
    ],
)
def test_text_is_added_only_if_the_rest_was_there_before(before, after, is_right):
    assert is_inserted("York", before, after) is is_right


def test_lookalikes_are_one_letter_only_in_a_picture():
    assert likeness("Ilford 01", "llford O1", from_pixels=True) is Likeness.SAME
    assert likeness("Ilford 01", "llford O1") is Likeness.DIFFERENT


@pytest.mark.parametrize(
    "name", ["user_password", "NewPassword", "api_key", "Pwd", "the PIN box", "password2"]
)
def test_names_of_secrets(name):
    assert names_a_secret(name)


def test_other_names_are_no_secrets():
    assert not any(map(names_a_secret, ["Shipping", "Passenger", "Keyword", "Spinner"]))


def test_a_secret_is_masked_also_where_it_was_cut_short():
    masker, secret = SecretMasker(), "correct-horse-battery-staple-" * 3
    masker.add(secret)
    assert masker.masked(f'Closest: "{secret[:59]}…", "{secret[:5]}…".') == 'Closest: "••••••…", "••••••".'
