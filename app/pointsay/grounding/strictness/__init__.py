"""The one rule for a step that no person sees: act only when nothing on the screen contradicts its words.

A locator offers its best guess to someone who will look at it: "Don't save" for "Save", Anna Lee's row for
Ann Lee's. Everything here is a pure function of a description, a result and a reading.
"""

from pointsay.grounding.strictness.labels import Match, Wanted, match_of
from pointsay.grounding.strictness.verdict import judged

__all__ = ["Match", "Wanted", "judged", "match_of"]
