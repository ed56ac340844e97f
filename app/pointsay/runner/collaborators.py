"""What a run of many steps adds to the runner. These two know nothing and allow everything."""

from pointsay.control.preview import Preview
from pointsay.grounding.result import Candidate
from pointsay.language.step import Step
from pointsay.perception.elements import Reading
from pointsay.screen.scene import Scene, Window


class Interrupted(Exception):
    """The person has taken over. The message says what they did."""


class Guard:
    """Keeps a run in its program, and notices when the person takes over. Calls block."""

    def check(self, description: str = "", *, waiting: bool = False) -> None:
        """Raise `Interrupted`. A step that is only `waiting` may be waiting for a new program."""

    def allows(self, window: Window, description: str) -> bool:
        """Whether the thing with this description may be in that window."""
        return True

    def may_reach(self, window: Window) -> bool:
        """Whether a step that names this window may raise or close it."""
        return True

    def aimed(self, preview: Preview) -> None:
        """The pointer is about to move to its target."""

    def acted(self, preview: Preview) -> None:
        """Input was sent for this preview."""

    def saw(self, preview: Preview) -> None:
        """What a step waited for has shown."""

    def moved_to(self, window: Window | None) -> None:
        """A step brought this window to the front on purpose. None if it cannot say which."""

    async def resume(self) -> None:
        """The run starts, or goes on after the person has had the desktop."""


class TargetStore:
    """What earlier steps have taught about this one. Calls block. `key` is that of `StepOptions`."""

    def known(self, description: str, scene: Scene, reading: Reading, *, as_value: bool) -> Candidate | None:
        """What a person or a model pointed at for these words. A value says something else each time."""
        return None

    def was_exact(self, description: str) -> bool:
        """Whether these words have matched a label exactly. Nothing less will do after that."""
        return False

    def recall(self, key: str, step: Step) -> Preview | None:
        """A preview without a look, if the window is as it was when this step was last done."""
        return None

    def learn(self, key: str, preview: Preview) -> None:
        """From a step that was done, whose descriptions are the same each time."""

    def keep_corrections(self, preview: Preview) -> list[str]:
        """Keep what the person pointed at, and say what became of it."""
        return []

    def shows_effect(self, key: str) -> bool:
        """False once this step is known to change nothing on the screen, so that it is not waited for."""
        return True

    def note_effect(self, key: str, seconds: float | None) -> None:
        """How long the screen took to answer this step. None if it did not."""
