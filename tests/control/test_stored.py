"""The settings and the log on disk. `formats/` holds a file of each format version."""

import csv
import errno
import os
import shutil
import sqlite3
from dataclasses import replace
from pathlib import Path

import pytest

from pointsay.control import log as log_module
from pointsay.control.log import ActionLog, Entry
from pointsay.control.log_export import export_entries
from pointsay.errors import DamagedFile, NewerFile, StorageError
from pointsay.language.step import Step
from pointsay.settings import Settings, load_settings, save_settings, settings_path

FORMATS = Path(__file__).parent / "formats"


def test_settings_of_version_1_open_whole_and_keep_unknown_fields():
    shutil.copy(FORMATS / "settings-1.json", settings_path())
    save_settings(load_settings())
    settings = load_settings()
    assert settings.hotkeys.stop == "ctrl+pause"
    assert settings.model.connection().model == "qwen3-vl:8b"
    assert settings.model.allowed_hosts == ["openrouter.ai"]
    assert settings.from_a_later_release == {"kept": True}


def test_a_log_of_version_1_opens_whole(pointsay_home):
    shutil.copy(FORMATS / "log-1.sqlite", pointsay_home / "log.sqlite")
    typed, clicked = ActionLog().entries()
    assert (clicked.summary, clicked.outcome, clicked.step) == (
        'Clicked "Save"',
        "done",
        Step("click", "Save"),
    )
    assert clicked.details["actions"] == [{"type": "click", "point": {"x": 412, "y": 88}}]
    assert clicked.thumbnail.startswith(b"\xff\xd8")
    assert typed.step == Step("type", "Name", text="Zoë")


@pytest.mark.parametrize(
    ("content", "error"),
    [
        ("", DamagedFile),
        ("[" * 100_000, DamagedFile),
        ('{"version": 1, "hotkeys": {"stop": "s"}}', DamagedFile),
        ('{"version": 2}', NewerFile),
    ],
    ids=["empty", "nested", "bad key", "newer"],
)
def test_unusable_settings_are_refused_and_left_alone(content, error):
    settings_path().write_text(content)
    with pytest.raises(error, match=r"settings\.json"):
        load_settings()
    assert settings_path().read_text() == content


def test_a_full_disk_leaves_the_old_settings(monkeypatch, pointsay_home):
    save_settings(Settings(embeddings_folder="old"))

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StorageError, match="disk is full"):
        save_settings(Settings(embeddings_folder="new"))
    assert load_settings().embeddings_folder == "old"
    assert [file.name for file in pointsay_home.iterdir()] == ["settings.json"]


def test_a_newer_log_is_refused():
    log = ActionLog()
    log.put(Entry(1, "first", "done"))
    with sqlite3.connect(log.path) as db:
        db.execute("PRAGMA user_version = 2")
    with pytest.raises(NewerFile):
        log.entries()


@pytest.mark.parametrize(("limit", "value"), [("MAX_ENTRIES", 3), ("MAX_BYTES", 35_000)])
def test_the_oldest_entries_make_room(monkeypatch, limit, value):
    monkeypatch.setattr(log_module, limit, value)
    log = ActionLog()
    for number in range(6):
        last = log.put(Entry(number, f"step {number}", "started", thumbnail=bytes(10_000)))
    log.put(replace(last, outcome="done"))
    assert [(entry.time, entry.outcome) for entry in log.entries()] == [
        (5, "done"),
        (4, "started"),
        (3, "started"),
    ]


def test_clearing_leaves_nothing_in_the_file():
    log = ActionLog()
    log.put(Entry(1, "something private", "done"))
    log.clear()
    assert b"private" not in log.path.read_bytes()


def test_exported_text_is_not_a_formula(tmp_path):
    export_entries([Entry(1, "=1+1", "done", message="-5")], tmp_path / "log.csv")
    (row,) = csv.DictReader((tmp_path / "log.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (row["summary"], row["message"]) == ("'=1+1", "-5")
