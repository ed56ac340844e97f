"""Words of contrary effect. In meaning they are as close as synonyms, so no vector tells them apart."""

_PAIRS = (
    "in/out on/off up/down open/close show/hide add/remove start/stop next/previous next/back forward/back "
    "yes/no accept/reject accept/decline approve/reject allow/deny allow/block ok/cancel save/discard "
    "import/export upload/download enable/disable undo/redo increase/decrease expand/collapse "
    "ascending/descending maximize/minimize first/last login/logout buy/sell include/exclude "
    "now/later all/selected all/none public/private left/right top/bottom above/below before/after "
    "add/delete insert/delete start/end width/height horizontal/vertical header/footer superscript/subscript"
)
_SIDES = [pair.split("/") for pair in _PAIRS.split()]
_NEGATING_PREFIXES = ("un", "de", "dis")


def opposites_of(word: str) -> set[str]:
    """Some of them may be no words at all."""
    longer = [prefix + word for prefix in _NEGATING_PREFIXES if len(word) > 2]
    shorter = [rest for prefix in _NEGATING_PREFIXES if len(rest := word.removeprefix(prefix)) > 2]
    return {*longer, *shorter, *(each for sides in _SIDES if word in sides for each in sides)} - {word}
