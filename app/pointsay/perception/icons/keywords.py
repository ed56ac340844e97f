"""The words of a phrase that say which icon is meant."""

import re

_FILLER = {
    "the", "an", "this", "that", "these", "those", "my", "our", "your", "it", "its", "me", "i'd", "please",
    "click", "press", "tap", "hit", "select", "choose", "on", "of", "for", "with", "to", "and", "or", "icon",
    "button", "symbol", "sign", "mark", "thing", "thingy", "one", "little", "small", "tiny", "big", "shaped",
    "shape", "like", "looks", "looking", "pointing", "tool", "toolbar", "some", "is", "want", "need", "can",
    "you",
}  # fmt: skip
# What an action is done to says little about its icon: "reload the file" is the reload icon.
OBJECTS = {
    "file", "page", "document", "doc", "message", "email", "mail", "window", "item", "text", "tab", "song",
    "track", "video", "photo", "picture", "image", "current", "selected", "selection", "entry", "row", "post",
    "view", "app", "list", "option", "menu", "product",
}  # fmt: skip
_SPELLINGS = {
    "color": "colour", "favorite": "favourite", "center": "centre", "centered": "centre", "centred": "centre",
    "maximise": "maximize", "minimise": "minimize", "magnifying": "magnify", "trashcan": "trash",
    "3": "three", "2": "two", "4": "four", "9": "nine", "6": "six", "...": "…", "upward": "up",
    "downward": "down", "backward": "back", "pic": "picture", "org": "organisation",
}  # fmt: skip
_NOT_PLURAL = frozenset({"news", "plus", "minus", "windows", "lens", "previous", "status", "glasses"})
_WORD = re.compile(r"</>|\.\.\.|[^\W_]+(?:'[a-z]+)?|[^\w\s.,'\"“”‘’():;/-]|^-$")
_ERRAND = re.compile(
    r"^(open|go|check|show|view|see|get|use|start|launch|toggle|switch)( to)? | app(lication)?$"
)


def without_errand(phrase: str) -> str:
    """The thing itself in "open settings" or "the mail app"."""
    return _ERRAND.sub("", phrase.lower().strip())


def key_words(phrase: str) -> frozenset[str]:
    """Its words in one spelling and in the singular, less those that any description may have."""
    phrase = re.sub(r"(?<!letter )(?<!underlined )\ba (?!to z)", "", phrase.lower().strip())
    words = [word if word in _FILLER else _singular(word) for word in _WORD.findall(phrase)]
    words = [_SPELLINGS.get(word, word) for word in words]
    kept = [word for word in words if word not in _FILLER]
    # "Like" and "select" are filler in a sentence, and the whole meaning on their own.
    meaningful = [word for word in words[:2] if word in ("like", "select") and "looks" not in words]
    return frozenset(kept + meaningful if all(w in OBJECTS or w == "all" for w in kept) else kept)


def _singular(word: str) -> str:
    is_plural = len(word) > 3 and word.endswith("s") and not word.endswith("ss") and word not in _NOT_PLURAL
    return word[:-1] if is_plural else word
