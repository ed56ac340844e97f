"""The evidence from what an element is, and from the manner of the description, whatever its words."""

import numpy as np

from pointsay.grounding.offline.parsing import nouns
from pointsay.grounding.offline.parsing.description import Description, Interpretation
from pointsay.grounding.offline.parsing.grammar import LIGHT
from pointsay.grounding.offline.screen.index import Features, ScreenIndex
from pointsay.perception.elements import INPUTS, TOGGLES, Role, State

_STATES = (State.DISABLED, State.BLOCKED, State.BEHIND, State.SELECTED)


def prior_features(description: Description, index: ScreenIndex) -> Features:
    noun, interpretation = description.target.noun, description.interpretation
    doing = description.goal or bool(description.verb)
    text, inputs = index.has_role(Role.TEXT), index.has_role(*INPUTS)
    in_menu_bar = index.inside(Role.MENU_BAR)
    commands = index.has_role(Role.BUTTON, Role.ICON, Role.LINK, Role.MENU_ITEM)
    return {
        f"{interpretation.value}_interpretation": 1.0,
        "constant": 1.0,
        "goal": float(description.goal),
        "errand": float(bool(description.verb)),
        "verb_not_command": (interpretation is Interpretation.COMMAND) * ~commands,
        "lone_light_command": (interpretation is Interpretation.COMMAND and description.sentence in LIGHT)
        * (index.copies == 1),
        "typing_elsewhere": (description.verb in ("type", "enter", "input", "fill")) * ~inputs,
        "mentioned_by_name": float(interpretation is Interpretation.MENTIONED and description.titled),
        "wordy": float(description.wordy),
        "wordy_plain": float(description.wordy and interpretation is Interpretation.PLAIN),
        "focused_unnamed": float(interpretation is Interpretation.FOCUSED and not description.target.named),
        **{f"cue_{cue}": 1.0 for cue in description.cues},
        "lone_command": (interpretation is Interpretation.COMMAND) * (index.copies == 1),
        "unnamed_furniture": index.inside(Role.TITLE_BAR) * (not description.target.named),
        "header": index.has_role(Role.HEADER),
        "cell": index.has_role(Role.CELL),
        "plain_text": text & index.from_tree,
        "guessed_text": text & ~index.from_tree,
        "text_among_controls": (text & ~index.from_tree) * index.tree_share,
        "goal_at_text": index.has_role(Role.TEXT, Role.CELL) * doing,
        "goal_at_menu_bar": in_menu_bar * doing,
        "goal_at_input": inputs * doing,
        "caption": (index.captioned >= 0) * (noun not in (nouns.TEXT, nouns.HEADING)),
        "input": inputs,
        "command": index.has_role(Role.BUTTON, Role.LINK, Role.TAB, Role.MENU_ITEM),
        "choice": index.has_role(*TOGGLES),
        "bare": ~index.worded & commands,
        "part": index.control >= 0,
        "doubtful_icon": (index.has_role(Role.ICON) & ~index.from_tree) * (1 - index.iconness),
        "doubtful": 1 - index.confidence,
        "title": index.inside(Role.TITLE_BAR) & index.worded,
        "status": index.inside(Role.STATUS_BAR),
        "menu_bar": in_menu_bar * (noun is not nouns.MENU),
        "in_open_menu": index.inside(Role.MENU),
        "in_dialog": index.inside(Role.DIALOG),
        "copies": np.minimum(np.log(index.copies) / np.log(6), 1),
        **{state.value: index.has_state(state) for state in _STATES},
    }
