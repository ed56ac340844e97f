"""A description in another language, as an English one. The screen settles which translation a word gets."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pointsay.grounding.offline.parsing.grammar import ERRANDS, GLUE, PHRASES, Part
from pointsay.grounding.offline.parsing.tagging import MAX_WORDS, Labels
from pointsay.grounding.offline.translation.segments import Origin, Segment, language_of, segments_of
from pointsay.grounding.offline.words.lexicon import UNSPACED, lexicon, pieces_of
from pointsay.grounding.offline.words.text import FILE_NAME, QUOTED, is_unspaced, plain, stem, words_of
from pointsay.perception.icons import vocabulary

_VERBATIM = re.compile(rf"({QUOTED}|(?a:{FILE_NAME})|[,，、;；])")
_INFINITIVE = re.compile(r"[a-zäöüß]+(en|ern|eln)")
_HIRAGANA = re.compile("[\u3040-\u309f]")


class Translation(NamedTuple):
    text: str
    names_translated: bool  # and not only the words that say what kind of thing it is and where


@dataclass
class _Word:
    text: str
    is_name: bool = True
    written: str = ""

    @property
    def part(self) -> Part | None:
        return None if self.is_name else PHRASES.get(tuple(self.text.split()), (None,))[0]

    @property
    def is_kind(self) -> bool:
        """A kind of control, as opposed to an area that holds some."""
        return self.part is Part.NOUN and not PHRASES[tuple(self.text.split())][1].everyday

    @property
    def is_place(self) -> bool:
        return not self.is_name and (
            " / " in self.text or self.part is Part.RELATION or self.text in ("in", "in the row of")
        )


def translate(description: str, labels: Labels) -> Translation | None:
    """None for English, and for what is all on the screen as it stands."""
    pieces = pieces_of(re.sub(f"(?a:{FILE_NAME})", " ", description))[:MAX_WORDS]
    if words_of(description) in labels.whole:
        return None
    # A label is in the screen's language, and says nothing about the description's.
    telling = [
        each for each in pieces if is_unspaced(each) or each.islower() or plain(each) not in labels.words
    ]
    if not (language := language_of(telling)):
        return None
    segments = list(_segments(description, language, labels))
    if language == "zh" and any(
        each.origin is Origin.KEPT and is_unspaced(each.written) for each in segments
    ):
        # Japanese may be written with no kana at all.
        other = list(_segments(description, "ja", labels))
        if len(other) < len(segments):
            segments = other
    words = _chosen(segments[:MAX_WORDS], labels)
    order = _head_first if language in UNSPACED else _verb_first if language == "de" else _names_first
    text = " ".join(_settled(order(words)))
    translated = any(each.origin is Origin.LEXICON for each in segments)
    return Translation(text, translated) if text else None


def _segments(description: str, language: str, labels: Labels) -> Iterator[Segment]:
    known = lexicon(language)
    for number, part in enumerate(_VERBATIM.split(description)):
        is_quoted = number % 2 and re.fullmatch(QUOTED, part)
        if number % 2 and not is_quoted:
            yield Segment("," if len(part) == 1 else part, (), Origin.KEPT)
            continue
        inner = list(segments_of(pieces_of(part)[:MAX_WORDS], known, labels.whole))
        if not is_quoted:
            yield from inner
        elif set(words_of(part)) <= set(labels.words) or all(each.origin is Origin.KEPT for each in inner):
            yield Segment(f'"{part[1:-1]}"', (), Origin.KEPT)
        else:
            yield from (
                Segment(each.written, each.options[1:], Origin.LEXICON)
                if each.origin is Origin.GRAMMAR and len(inner) == 1 and each.options[1:]
                else each
                for each in inner
            )


def _chosen(segments: Sequence[Segment], labels: Labels) -> list[_Word]:
    """Of each word's translations, the one in the label that most of the words fit, or else on the screen."""

    def stems(text: str) -> frozenset[str]:
        return frozenset(stem(word) for word in words_of(text) if word not in GLUE) or frozenset([text])

    choices = [
        [stems(option) for option in each.options or [each.written]]
        for each in segments
        if each.origin is not Origin.GRAMMAR
    ]
    said = frozenset().union(*(option for options in choices for option in options))
    on_screen = [
        roots for label in labels.whole if len(label) < 9 and said & (roots := stems(" ".join(label)))
    ]

    def fit(label: frozenset[str]) -> float:
        ranks = [
            next((rank for rank, option in enumerate(options) if option <= label), None)
            for options in choices
        ]
        return sum(0.9**rank for rank in ranks if rank is not None) + len(label & said) / len(label)

    best = max(sorted(on_screen, key=sorted), key=fit, default=frozenset())
    words: list[_Word] = []
    for at, each in enumerate(segments):
        if each.origin is Origin.GRAMMAR and len(segments) > 1:
            words += [_Word(each.options[0], is_name=False)] * (each.options[0] != "-")
        elif each.options:
            options = each.options[each.origin is Origin.GRAMMAR :] or each.options
            merits = [
                (stems(option) <= best)
                + 0.5 * (stems(option) in on_screen)
                + 0.4 * (option in vocabulary().phrases)
                - 0.25 * rank
                for rank, option in enumerate(options)
            ]
            words.append(_Word(options[merits.index(max(merits))], written=each.written))
        elif not _is_ending(at, segments, labels):
            is_label = each.written[0].islower() and words_of(each.written) in labels.whole
            words.append(_Word(each.written.capitalize() if is_label else each.written))
    return words


def _is_ending(at: int, segments: Sequence[Segment], labels: Labels) -> bool:
    """An unknown kana, or a lone unknown character, mostly belongs to the word before. A run of them is a name."""
    written = segments[at].written
    if not is_unspaced(written) or len(written) > 1 or written in labels.words:
        return False
    beside = [*segments[max(at - 1, 0) : at], *segments[at + 1 : at + 2]]
    return bool(_HIRAGANA.match(written)) or (bool(beside) and all(each.options for each in beside))


def _settled(words: Sequence[_Word]) -> Iterator[str]:
    """A place is said in one way before a landmark, in another before the thing, and in a third alone."""
    for word, after in zip(words, [*words[1:], None], strict=False):
        relation, _, alone = word.text.partition(" / ")
        if not alone or (after and not after.is_place and not relation.startswith("at the")):
            yield relation
        else:
            yield alone.removeprefix("at the ") if after and (after.is_name or after.is_kind) else alone


def _verb_first(words: list[_Word]) -> list[_Word]:
    """German ends an errand with its verb: "Fenster schließen"."""
    if len(words) > 1 and (words[-1].part is Part.VERB or _INFINITIVE.fullmatch(words[-1].written)):
        words = [words[-1], *words[:-1]]
    return _kind_last(words)


def _names_first(words: list[_Word]) -> list[_Word]:
    """The Romance languages say "size of the memory" and "field of search"."""
    ordered: list[_Word] = []
    at = 0
    while at < len(words):
        after = at + 1 + (at + 1 < len(words) and words[at + 1].text == "the")
        joins = words[at].text == "of" and ordered and after < len(words) and words[after].is_name
        if joins and ordered[-1].is_name and words[after].written:
            ordered.insert(-1, words[after])
            at = after
        elif joins and ordered[-1].is_kind:
            at = after - 1
        else:
            ordered.append(words[at])
        at += 1
    return _kind_last(ordered)


def _kind_last(words: list[_Word]) -> list[_Word]:
    """ "The button Save" is "the Save button"."""
    words = list(words)
    for at in range(len(words) - 1):
        if words[at].is_kind and words[at + 1].is_name and words[at + 1].text != ",":
            words[at], words[at + 1] = words[at + 1], words[at]
    return words


def _head_first(words: list[_Word]) -> list[_Word]:
    """Chinese and Japanese put a landmark before its relation and both before the thing, and Japanese its verb last."""
    verbs: list[_Word] = []
    thing: list[_Word] = []
    places: list[_Word] = []
    for at, word in enumerate(words):
        if word.text == "object" and not word.is_name:
            thing = [*(each for each in words[at + 1 :] if each.part is not Part.VERB), *thing]
            break
        if word.part is Part.VERB:
            if at and words[0].text == "from" and thing and not verbs:  # "from the list, choose"
                places, thing = [_Word("in"), *thing, *places], []
            verbs = [word]
        elif word.text in ERRANDS and not thing and any(each.is_place for each in words[at + 1 : -1]):
            verbs = [*verbs, word]  # and no part of the landmark
        elif word.is_place and at + 1 < len(words):
            relation = word.text.partition(" / ")
            if thing:
                places, thing = [_Word(relation[0]), *thing, *places], []
            else:
                places = [*[_Word(relation[2])] * bool(relation[2]), *places]
        elif word.is_name or word.text not in ("of", "from"):
            thing.append(word)
    if len(thing) == 2 and thing[0].text == "all":  # they say "all save"
        thing.reverse()
    return [*verbs, *thing, *places]
