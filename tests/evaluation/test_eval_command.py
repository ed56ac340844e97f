import csv
import json
import re
import signal
import subprocess
import sys
import threading

import pytest

from pointsay.cli import main
from tests.evaluation.stand_ins import HIT, MISS, asked, make_set, saying
from tests.llm.server import ModelServer, error
from tests.support import browser
from tests.support.waiting import wait_until

MARKUP = "seen <img src=x onerror=\"document.title='run'\"></script>"
FORMULA = "=1+1"


def evaluate(file, *words):
    return main(["eval", str(file), *map(str, words)])


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_scores_and_predictions_of_the_offline_locator(tmp_path, capsys):
    file = make_set(tmp_path, "seen", "unseen", {"instruction": "broken", "bbox": [1]})
    assert evaluate(file, "--json", "--predictions", tmp_path / "out.jsonl") == 0
    out, err = capsys.readouterr()
    scores = json.loads(out)
    assert (scores["cases"], scores["right"], scores["refusals"], scores["by_kind"]["other"]["offered"]) == (
        2,
        1,
        1,
        1,
    )
    assert f"{file}, line 3, case broken: bbox" in err and len(scores["problems"]) == 1
    first = json.loads((tmp_path / "out.jsonl").read_text().splitlines()[0])
    assert first.keys() == {"id", "ms", "status", "point", "box", "confidence", "source", "candidates"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--report", "cases.jsonl"], "holds the cases"),
        (["--csv", "."], "is a folder"),
        (["--csv", "x", "--scores", "x"], "both name"),
        (["--jobs", "0"], "from 1 to 64"),
        (["--grounder", "nobody"], "No grounder is called"),
        (["--pictures", "nowhere"], "not a folder"),
    ],
)
def test_bad_usage_is_refused_before_the_run(tmp_path, monkeypatch, capsys, words, cause):
    monkeypatch.chdir(tmp_path)
    assert evaluate(make_set(tmp_path, "seen"), *words) == 2
    assert cause in capsys.readouterr().err


def test_a_grounder_that_never_answers_is_a_failure_and_its_key_is_kept_out(tmp_path, monkeypatch, capsys):
    with ModelServer(error(401, "sk-very-secret is wrong")) as server:
        for name, value in {"API_BASE": server.url, "MODEL": "pointer", "API_KEY": "sk-very-secret"}.items():
            monkeypatch.setenv(f"POINTSAY_{name}", value)
        outputs = ["--report", tmp_path / "r.html", "--csv", tmp_path / "a.csv"]
        assert evaluate(make_set(tmp_path, "one", "two"), "--grounder", "model", *outputs) == 4
    said = "".join(capsys.readouterr())
    assert "no answer to 2 of 2 cases" in said
    assert "very-secret" not in said + "".join(path.read_text("utf-8") for path in outputs[1::2])


def test_the_report_works_in_a_browser_and_text_stays_text(tmp_path):
    file = make_set(
        tmp_path, {"instruction": MARKUP, "kind": "<b>", "application": "<i>"}, "seen too", FORMULA
    )
    report, answers, scores = (tmp_path / name for name in ("r.html", "a.csv", "s.csv"))
    with ModelServer(saying({MARKUP: f"@{MISS}<script>alert(1)</script>", FORMULA: HIT})) as server:
        grounders = ["--grounder", "offline", "--grounder", f"pointer@{server.url}"]
        assert evaluate(file, *grounders, "--report", report, "--csv", answers, "--scores", scores) == 0

    assert [row["verdict"] for row in rows(answers)] == [
        "right",
        "wrong click",
        "right",
        "right",
        "refusal",
        "right",
    ]
    assert rows(answers)[1]["reply"].startswith("'@") and rows(answers)[4]["instruction"] == "'=1+1"
    assert [(row["right"], row["wrong_clicks"]) for row in rows(scores)[:2]] == [("2", "0"), ("2", "1")]

    page = browser.dom(report, "wrong-clicks")
    assert ["hidden" in card for card in re.findall("<article[^>]*>", page)] == [False, True, True]
    assert "&lt;img src=x" in page and "&lt;script&gt;alert" in page
    assert "<img" not in page and page.count("<script") == 1
    assert page.count('href="data:image/webp') == 3
    assert not re.findall(r'(?:href|src)="(?!data:|#)', page)


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_a_run_that_is_cut_off_goes_on_without_asking_again(tmp_path, capsys, ending):
    words, gate = [f"thing {number}" for number in range(5)], threading.Event()
    file, log = make_set(tmp_path, *words), tmp_path / "log"
    with ModelServer(HIT, HIT, lambda _: gate.wait(60) and HIT, HIT) as server, log.open("w") as errors:
        options = ["--grounder", f"pointer@{server.url}", "--jobs", "1", "--json"]
        with subprocess.Popen(
            [sys.executable, "-m", "pointsay", "eval", file, *options], stderr=errors
        ) as run:
            wait_until(lambda: len(server.requests) == 3, 120)
            run.send_signal(getattr(signal, ending))
            wait_until(lambda: run.poll() is not None or "Waiting" in log.read_text())
            gate.set()
        assert run.returncode == (4 if ending == "SIGINT" else -9) and "Traceback" not in log.read_text()
        assert evaluate(file, *options, "--resume") == 0
    lost = [] if ending == "SIGINT" else [words[2]]  # a kill takes the one that was under way
    assert sorted(map(asked, server.requests)) == sorted(words + lost)
    assert json.loads(capsys.readouterr().out)["right"] == 5
