"""Running a set against several grounders."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import TypeAdapter

from pointsay.errors import BadInput
from pointsay.evaluation.answer_log import AnswerLog, key_of
from pointsay.evaluation.answers import GrounderAnswer
from pointsay.evaluation.case import Case, Problem
from pointsay.evaluation.case_set import CaseSet
from pointsay.evaluation.grounders import Asker, GrounderEntry
from pointsay.evaluation.leaderboard import Leaderboard
from pointsay.evaluation.picture_folder import digest_of, elements_beside, load_scene, size_of
from pointsay.llm import errors
from pointsay.screen.scene import Scene

USUAL_JOBS = 4
MAX_JOBS = 64
FAULTS_IN_A_ROW = 10
_LASTING = (errors.WrongKey, errors.UnknownModel, errors.NoVision, errors.NoCredit, errors.WrongAddress)
_ANSWER = TypeAdapter(GrounderAnswer)

Reuse = Literal["all", "unfinished", "none"]
"""Which saved answers stand: "unfinished" means a model's, if its last run was cut short or had faults."""


def journal_for(cases: CaseSet, contender: GrounderEntry) -> AnswerLog:
    return AnswerLog(cases.path, contender.journal_name(), paid=contender.connection is not None)


@dataclass
class _Lane:
    contender: GrounderEntry
    journal: AnswerLog
    asker: Asker
    conditions: str
    faults: int = 0
    faults_in_a_row: int = 0


class Batch:
    """It goes picture by picture, so each is read once and few are in memory.

    At most `jobs` questions wait on models at a time. Offline ones go singly, so that their times are true.
    """

    def __init__(
        self,
        cases: CaseSet,
        contenders: Sequence[GrounderEntry],
        *,
        jobs: int = USUAL_JOBS,
        elements: bool = True,
        reuse: Reuse = "unfinished",
    ) -> None:
        if not 1 <= jobs <= MAX_JOBS:
            raise BadInput(f"Ask from 1 to {MAX_JOBS} questions at a time.")
        self.standings = Leaderboard(
            cases.cases, [each.name for each in contenders], {}, list(cases.problems)
        )
        self.total = len(cases.cases) * len(contenders)
        self.done = 0
        self.reused = 0
        self.faults = 0
        self.given_up: dict[str, str] = {}  # why a grounder is no longer asked
        self.is_cancelled = False
        self.on_progress: Callable[[], object] = lambda: None
        self._set, self._contenders, self._elements, self._reuse = cases, contenders, elements, reuse
        self._slots = asyncio.Semaphore(jobs)

    def cancel(self) -> None:
        """Ask nothing more. `run` returns once the answers that are being paid for have been saved."""
        self.is_cancelled = True

    async def run(self) -> None:
        by_picture: dict[Path, list[Case]] = defaultdict(list)
        for case in self._set.cases:
            by_picture[case.picture].append(case)
        for contender in self._contenders:
            await contender.get_consent()
        lanes = [await self._lane(contender) for contender in self._contenders]
        try:
            async with asyncio.TaskGroup() as asking:
                for picture, cases in by_picture.items():
                    if not self.is_cancelled:
                        await self._do_picture(picture, cases, lanes, asking)
        except ExceptionGroup as faults:
            raise faults.exceptions[0] from None
        for lane in lanes:
            if not self.is_cancelled and not lane.faults:
                await asyncio.to_thread(lane.journal.finish)

    async def _lane(self, contender: GrounderEntry) -> _Lane:
        journal = journal_for(self._set, contender)
        reuse = "none" if self._reuse == "unfinished" and not contender.connection else self._reuse
        is_unfinished = reuse != "none" and await asyncio.to_thread(journal.load)
        await asyncio.to_thread(journal.begin, afresh=reuse != "all" and not is_unfinished)
        if contender.uses_offline:  # so that no case's time includes the loading of a model
            await asyncio.to_thread(contender.services.offline.warm_up)
        conditions = await asyncio.to_thread(contender.conditions)
        return _Lane(contender, journal, await contender.asker(journal), conditions)

    async def _do_picture(
        self, picture: Path, cases: list[Case], lanes: list[_Lane], asking: asyncio.TaskGroup
    ) -> None:
        try:
            size, pixels, nodes = await asyncio.to_thread(self._identify, picture)
            cases, open_questions = self._sound(cases, size), []
            saved = []
            for case, lane in ((case, lane) for case in cases for lane in lanes):
                key = key_of(lane.conditions, pixels, lane.contender.uses_offline and nodes, case.instruction)
                if answer := lane.journal.get(key, _ANSWER):
                    saved.append((case, lane, answer))
                else:
                    open_questions.append((case, lane, key))
            scene = (
                await asyncio.to_thread(load_scene, picture, elements=self._elements)
                if open_questions
                else None
            )
        except BadInput as error:
            for case in cases:
                self._leave_out(case, error)
            return
        self.reused += len(saved)
        for case, lane, answer in saved:
            self._keep(case, lane, answer)
        for case, lane, key in open_questions:
            assert scene
            if lane.contender.connection:
                await self._slots.acquire()
                job = asking.create_task(self._ask(case, lane, key, scene))
                job.add_done_callback(lambda _: self._slots.release())
            else:
                await self._ask(case, lane, key, scene)

    def _identify(self, picture: Path) -> tuple[tuple[int, int], str, str]:
        return (
            size_of(picture),
            digest_of(picture),
            digest_of(elements_beside(picture) if self._elements else None),
        )

    def _sound(self, cases: list[Case], size: tuple[int, int]) -> list[Case]:
        sound = []
        for case in cases:
            try:
                case.check(size)
                sound.append(case)
            except BadInput as error:
                self._leave_out(case, error)
        if odd := next((case for case in sound if case.size not in (None, size)), None):
            assert odd.size
            self.standings.notes.append(
                f"{odd.picture.name} is {size[0]}x{size[1]}, but case {odd.id} says {odd.size[0]}x{odd.size[1]}. "
                "If the picture was resized, its boxes are in the wrong place."
            )
        return sound

    async def _ask(self, case: Case, lane: _Lane, key: str, scene: Scene) -> None:
        name = lane.contender.name
        if self.is_cancelled:
            return None
        if name in self.given_up:
            return self._keep(case, lane, GrounderAnswer(fault=f"Not asked. {self.given_up[name]}"))
        try:
            answer = await lane.asker.ask(case.instruction, scene)
        except errors.ModelError as fault:
            answer = GrounderAnswer(fault=str(fault))
            lane.faults_in_a_row += 1
            if isinstance(fault, _LASTING) or lane.faults_in_a_row >= FAULTS_IN_A_ROW:
                self.given_up[name] = str(fault)
        except BadInput as error:
            answer = GrounderAnswer(fault=str(error))
        else:
            if answer.reply:  # what the cascade settles offline says nothing of the server
                lane.faults_in_a_row = 0
            await asyncio.to_thread(lane.journal.put, key, answer, _ANSWER)
        return self._keep(case, lane, answer)

    def _keep(self, case: Case, lane: _Lane, answer: GrounderAnswer) -> None:
        self.standings.answers.setdefault(case.id, {})[lane.contender.name] = answer
        lane.faults += bool(answer.fault)
        self.faults += bool(answer.fault)
        self.done += 1
        self.on_progress()

    def _leave_out(self, case: Case, error: BadInput) -> None:
        self.standings.problems.append(Problem(f"case {case.id}", str(error)))
        self.done += len(self._contenders)
        self.on_progress()
