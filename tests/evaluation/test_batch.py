import asyncio
import threading
from pathlib import Path

import pytest
from PIL import Image
from pydantic import TypeAdapter

from pointsay.bootstrap import Services
from pointsay.errors import BadInput, NewerFile, StorageError
from pointsay.evaluation.answer_log import AnswerLog
from pointsay.evaluation.answers import GrounderAnswer
from pointsay.evaluation.batch import FAULTS_IN_A_ROW, Batch
from pointsay.evaluation.case_set import open_set
from pointsay.evaluation.grounders import contenders, contenders_named, usual_contender
from pointsay.llm.errors import NotAllowed
from pointsay.settings.models import Connection
from tests.evaluation.stand_ins import ABSENT, HIT, MISS, SIZE, asked, make_set, saying
from tests.llm.server import HANG, ModelServer, error
from tests.support.waiting import until

WORDS = [f"thing {number}" for number in range(12)]


def batch_of(file, server, *names, **options):
    services = Services()
    services.settings.model.connections = [Connection(api_base=server.url, model="pointer")]
    return Batch(open_set(file), contenders_named(names or ["pointer"], services), **options)


async def ran(*given, **options):
    batch = batch_of(*given, **options)
    await batch.run()
    assert batch.done == batch.total
    return batch


async def test_two_grounders_are_scored_and_compared_with_faults_apart(tmp_path):
    file = make_set(
        tmp_path,
        {"instruction": "seen by both", "kind": "text", "application": "mail"},
        {"instruction": "seen, but missed", "kind": "text", "application": "mail"},
        {"instruction": "seen, but broken", "kind": "icon"},
        {"instruction": "gone", "bbox": None},
        {"instruction": "muddled", "bbox": None},
        "denied",
    )
    replies = {"seen, but missed": MISS, "seen, but broken": error(500, "boom"), "muddled": "Hello"}
    with ModelServer(saying(replies | {"gone": ABSENT, "denied": ABSENT})) as server:
        standings = (await ran(file, server, "offline", "pointer")).standings

    def counts(score):
        return score.cases, score.right, score.wrong_clicks, score.refusals, score.faults

    def among(test):
        return [case.id for case in standings.cases if test(case)]

    assert counts(standings.score("offline")) == (6, 5, 0, 1, 0)
    assert counts(standings.score("pointer")) == (5, 2, 1, 2, 1)
    assert counts(standings.scores_by("kind")["icon"]["pointer"]) == (0, 0, 0, 0, 1)
    assert counts(standings.scores_by("program")["mail"]["pointer"]) == (2, 1, 1, 0, 0)
    assert among(standings.is_failure) == ["seen, but missed", "muddled", "denied"]
    assert among(standings.is_disagreement) == ["seen, but missed", "muddled"]
    assert among(standings.is_fault) == ["seen, but broken"]


async def test_each_picture_is_loaded_once_and_a_bad_case_stops_nothing(tmp_path):
    file = make_set(
        tmp_path,
        {"instruction": "seen first", "img_size": [1120, 560]},
        {"instruction": "damaged", "img_filename": "bad.png"},
        {"instruction": "cut short", "img_filename": "half.png"},
        {"instruction": "missing", "img_filename": "none.png"},
        {"instruction": "outside", "bbox": [700, 10, 800, 20]},
        {"instruction": "unfinished", "bbox": None, "needs_box": True},
        "seen last",
    )
    (tmp_path / "bad.png").write_bytes(b"not a picture")
    (tmp_path / "half.png").write_bytes((tmp_path / "a.png").read_bytes()[:200])
    with ModelServer() as server:
        standings = (await ran(file, server, "offline")).standings
    assert [each.case.id for each in standings.outcomes("offline")] == ["seen first", "seen last"]
    problems = {each.place.removeprefix("case "): each.message for each in standings.problems}
    assert "outside the picture" in problems["outside"] and "bad.png is damaged" in problems["damaged"]
    assert "half.png is damaged" in problems["cut short"] and "none.png" in problems["missing"]
    assert "not drawn yet" in problems["unfinished"] and "says 1120x560" in standings.notes[0]
    first, last = Services.offline.scenes
    assert first is last


async def test_concurrency_is_bounded_and_cancel_keeps_what_was_paid_for(tmp_path):
    file, gate = make_set(tmp_path, *WORDS), threading.Event()
    with ModelServer(lambda request: gate.wait(60) and HIT) as server:
        batch = batch_of(file, server, jobs=3)
        running = asyncio.ensure_future(batch.run())
        await until(lambda: len(server.requests) == 3)
        batch.cancel()
        gate.set()
        await running
        assert batch.done == len(server.requests) == 3

        resumed = await ran(file, server)
    assert sorted(map(asked, server.requests)) == sorted(WORDS)
    assert (resumed.reused, resumed.standings.score("pointer").right) == (3, 12)


async def test_a_hard_stop_hangs_up_and_keeps_the_earlier_answers(tmp_path):
    file = make_set(tmp_path, *WORDS[:3])
    with ModelServer(HIT, HANG, HIT) as server:
        running = asyncio.ensure_future(batch_of(file, server, jobs=1).run())
        await until(lambda: len(server.requests) == 2)
        running.cancel()
        await until(server.hung_up.is_set)
        await ran(file, server, jobs=1)
    assert list(map(asked, server.requests)) == [WORDS[0], WORDS[1], WORDS[1], WORDS[2]]


async def test_a_look_of_two_requests_does_not_pay_for_the_first_again(tmp_path):
    file = make_set(tmp_path, "seen offline", "hard")
    with ModelServer(HIT, error(400, "no"), ABSENT) as server:
        assert (await ran(file, server, "offline+pointer")).standings.score("offline+pointer").faults == 1
        assert (await ran(file, server, "offline+pointer")).standings.score("offline+pointer").faults == 0
    whole, closer, again = (request.image_url for request in server.requests)
    assert whole != closer == again


async def test_a_saved_answer_stands_only_for_the_same_words_and_pixels(tmp_path):
    with ModelServer(HIT) as server:

        async def requests(*cases, **options):
            before = len(server.requests)
            batch = await ran(make_set(tmp_path, *cases), server, **options)
            return len(server.requests) - before, batch.standings.score("pointer").right

        assert await requests("one", "two") == (2, 2)
        assert await requests("one", "two") == (2, 2)  # the first run finished, so this is a new one
        assert await requests({"instruction": "one", "bbox": [0, 0, 9, 9]}, "two", "three", reuse="all") == (
            1,
            2,
        )
        Image.new("RGB", SIZE, "red").save(tmp_path / "b.png")
        assert await requests({"instruction": "one", "img_filename": "b.png"}, "two", reuse="all") == (1, 2)
        assert await requests("one", "two", reuse="none") == (2, 2)


@pytest.mark.parametrize(("status", "tried"), [(401, 1), (400, FAULTS_IN_A_ROW)])
async def test_a_server_that_keeps_failing_is_given_up_on(tmp_path, status, tried):
    with ModelServer(error(status, "no")) as server:
        batch = await ran(make_set(tmp_path, *WORDS), server, "pointer", "offline", jobs=1)
    assert len(server.requests) == tried and list(batch.given_up) == ["pointer"]
    assert (batch.standings.score("pointer").faults, batch.standings.score("offline").cases) == (12, 12)


async def test_nothing_is_paid_for_that_cannot_be_kept(tmp_path, pointsay_home):
    (pointsay_home / "batches").write_text("in the way")
    with ModelServer(HIT) as server:
        with pytest.raises(StorageError):
            await ran(make_set(tmp_path, "seen"), server)
        assert (await ran(make_set(tmp_path, "seen"), server, "offline")).standings.score(
            "offline"
        ).right == 1
    assert not server.requests


async def test_no_picture_goes_where_the_person_has_not_agreed(tmp_path):
    async def refuse(destination):
        return False

    with ModelServer(HIT) as server:
        services = Services(consent=refuse)
        chosen = contenders_named([f"big:cloud@{server.url}"], services)  # a local server that passes them on
        with pytest.raises(NotAllowed):
            await Batch(open_set(make_set(tmp_path, "one")), chosen).run()
    assert not server.requests


def test_grounders_are_named_after_the_connected_models():
    services = Services()
    assert usual_contender(services).name == "offline"
    with pytest.raises(BadInput, match="Choose from offline"):
        contenders_named(["model"], services)
    services.settings.model.connections = [
        Connection(api_base=f"localhost:{port}/v1", model=model)
        for port, model in ((1, "a"), (2, "a"), (2, "b"))
    ]
    services.settings.model.active = 2
    assert list(contenders(services))[1::2] == ["b", "a@localhost:1", "a@localhost:2"]
    assert usual_contender(services).name == "offline+b"
    assert [each.name for each in contenders_named(["model", "b", "offline"], services)] == ["b", "offline"]


def test_a_journal_of_version_1_opens_despite_a_torn_line(tmp_path):
    journal, shape = AnswerLog(tmp_path, "model", paid=True), TypeAdapter(GrounderAnswer)
    journal.path.parent.mkdir()
    journal.path.write_bytes((Path(__file__).parent / "fixtures/run-1.jsonl").read_bytes().rstrip())
    assert journal.load()
    first = journal.get("a", shape)
    assert (first.result.target.point.x, first.reply, first.ms, journal.get("b", shape)) == (
        5,
        "(5, 6)",
        12.5,
        None,
    )
    journal.put("b", first, shape)
    assert journal.load() and journal.get("b", shape) == first

    journal.path.write_text('{"version": 2}')
    with pytest.raises(NewerFile):
        journal.load()
