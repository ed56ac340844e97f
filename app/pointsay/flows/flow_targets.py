"""What a flow knows of its targets: what was pointed at in it, and what its earlier rows and runs found."""

import contextlib

from pointsay.bootstrap import Services
from pointsay.control.preview import Preview
from pointsay.errors import BadInput
from pointsay.flows.flow import Flow, Pointed
from pointsay.flows.flow_store import runs_folder
from pointsay.flows.learned_targets import LearnedTargets
from pointsay.flows.target_cache import TargetCache
from pointsay.grounding.memory.matching import fingerprint, recognise
from pointsay.grounding.result import Candidate
from pointsay.grounding.strictness import Match, Wanted, match_of
from pointsay.grounding.values import VALUE_ROLES, in_place_of
from pointsay.language.step import Step
from pointsay.perception.elements import Reading
from pointsay.runner import TargetStore
from pointsay.screen.scene import Scene


class FlowTargets(TargetStore):
    def __init__(self, services: Services, flow: Flow) -> None:
        self.pointed: tuple[Pointed, ...] = flow.targets
        self.learned = LearnedTargets(runs_folder(flow))
        self._services = services
        self._cache = TargetCache(services.controller.scene_capture)

    def known(self, description: str, scene: Scene, reading: Reading, *, as_value: bool) -> Candidate | None:
        for each in self.pointed:
            if each.words.casefold() == description.casefold():
                reading = reading if reading.is_whole else self._services.offline.read(scene)
                is_value = as_value and each.target.role in VALUE_ROLES
                found = in_place_of(each.target, reading) if is_value else None
                if found := found or recognise(each.target, scene.frame, reading):
                    return found
        return self.learned.modelled.recall(description, scene, self._services.offline)

    def was_exact(self, description: str) -> bool:
        return description in self.learned.exact

    def recall(self, key: str, step: Step) -> Preview | None:
        return self._cache.recall(key, step)

    def learn(self, key: str, preview: Preview) -> None:
        if not preview.descriptions or self._cache.gave(preview):
            return
        offline, scene = self._services.offline, preview.scene
        for words, result in zip(preview.descriptions, preview.results, strict=False):
            if result.target and result.source == "model":
                with contextlib.suppress(BadInput):  # it is full
                    self.learned.modelled.learn(words, result.target, scene, offline)
            elif result.target and match_of(Wanted(words), result.target, offline.read(scene)) is Match.EXACT:
                self.learned.note_exact(words)
        self._cache.keep(key, preview, offline.read(scene))

    def keep_corrections(self, preview: Preview) -> list[str]:
        frame, reading = preview.scene.frame, self._services.offline.read(preview.scene)
        for words, target in preview.corrections():
            if (taken := fingerprint(target, frame, reading)) is None:
                return ["That was used this once. It cannot be kept: nothing near it sets it apart."]
            others = [e for e in self.pointed if e.words != words or not recognise(e.target, frame, reading)]
            self.pointed = (Pointed(words, taken), *others)
        return []

    def shows_effect(self, key: str) -> bool:
        return not self.learned.is_silent(key)

    def note_effect(self, key: str, seconds: float | None) -> None:
        self.learned.note_delay(key, seconds)
