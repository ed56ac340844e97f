import datetime

import pytest

from pointsay.runner.procedures.controls.date_formats import (
    day_in,
    formats_of,
    is_date,
    is_same_date,
    shows_seconds,
    time_in,
)

DAY = datetime.date(2027, 3, 5)


@pytest.mark.parametrize("text", ["2027-03-05", "5 March 2027", "March 5th, 2027", "5th of Mar 2027"])
def test_a_day_that_can_mean_only_one(text):
    assert day_in(text) == DAY


@pytest.mark.parametrize("text", ["05/03/2027", "25/03/2027", "2027-02-30", "1-2-3", "Room 4 A", "27-03-05"])
def test_anything_else_is_plain_text(text):
    assert day_in(text) is None


@pytest.mark.parametrize(
    ("shown", "written"),
    [
        ("mm/dd/yyyy", ["03/05/2027"]),
        ("Due (TT.MM.JJJJ)", ["05.03.2027"]),
        ("YYYY-MM-DD", ["2027-03-05"]),
        ("12/25/2026", ["03/05/2027"]),
        ("25.12.98", ["05.03.27"]),
        ("Dec 25, 2026", ["Mar 05, 2027"]),
        ("01/02/2026", ["05/03/2027", "03/05/2027"]),
        ("Select date", []),
    ],
)
def test_a_field_tells_its_format(shown, written):
    assert [each.written(DAY) for each in formats_of(shown)] == written


def test_the_parts_in_another_order_are_another_day():
    (american,) = formats_of("mm/dd/yyyy")
    assert american.is_shown(DAY, "3 / 5 / 2027")
    assert not american.is_shown(DAY, "05/03/2027")


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("14:30", "14:30"),
        ("2:30 PM", "14:30"),
        ("12am", "00:00"),
        ("14", None),
        ("13:00 pm", None),
        ("16:90", None),
    ],
)
def test_times(text, time):
    assert time_in(text) == (time and datetime.time.fromisoformat(time))


@pytest.mark.parametrize(
    ("written", "shown", "is_same"),
    [
        ("2/27/26", "02/27/2026", True),
        ("5 Mar 27", "5 March 2027", True),
        ("02/03/26", "03/02/26", False),
        ("02/27/26", "02/27/0026", False),
        ("02/27/26", "02/27/1926", False),
        ("02/27/26", "", False),
    ],
)
def test_a_date_in_the_fields_own_format_is_compared_part_for_part(written, shown, is_same):
    assert is_date(written)
    assert is_same_date(written, shown) == is_same


@pytest.mark.parametrize("text", ["09:00", "09:00:", ":09:00", "09::00", "9:00 AM", "--:--"])
def test_a_stray_colon_is_not_a_place_for_seconds(text):
    assert not shows_seconds(text)
    assert all(map(shows_seconds, ("09:00:00", "9:00:15 AM", "--:--:--", "hh:mm:ss")))
