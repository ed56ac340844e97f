"""Standings as one HTML file that needs nothing else."""

import datetime
from collections.abc import Mapping
from importlib.resources import files

from pointsay import __version__
from pointsay.evaluation.answers import TONES, GrounderAnswer, colour_of, time_words
from pointsay.evaluation.case import Case, CaseId
from pointsay.evaluation.illustrations import illustrations
from pointsay.evaluation.leaderboard import FILTERS, GROUPINGS, Leaderboard
from pointsay.evaluation.scoring import Score, Share
from pointsay.markup import Content, Html, page, tag

MAX_PICTURES = 600
_EXPECTED = {"found": "", "not_found": "should be not on screen", "ambiguous": "should be ambiguous"}
_COLUMNS = ("Cases", "Right", "", "Wrong clicks", "Refusals", "Offered", "Faults", "Median", "p95")
_KEY = (
    "A wrong click is a point that is not right. A refusal is any other answer that is not right. Offered means "
    "that a right point is among the first five candidates. Faults are left out of every share. Ranges and "
    "whiskers are 95% Wilson intervals. The first offline look at a picture includes reading it."
)


def html_report(standings: Leaderboard, title: str, *, elements: bool = True) -> bytes:
    """This blocks, as it opens the pictures. Past `MAX_PICTURES` cases, failures are pictured first."""
    asked = [case for case in standings.cases if standings.answers_to(case)]
    pictured = sorted(asked, key=lambda case: not standings.is_failure(case))[:MAX_PICTURES]
    totals = {name: standings.score(name) for name in standings.names}
    facts = (
        f"{len(asked):,} of {len(standings.cases):,} cases",
        "with elements files, where there are any" if elements else "from pixels alone",
        f"{datetime.datetime.now():%Y-%m-%d %H:%M}",
        f"Pointsay {__version__}",
    )
    assets = files("pointsay") / "assets"
    return page(
        f"{title}: grounding report",
        tag("h1", title),
        tag("p", " · ".join(facts), class_="muted"),
        (tag("p", note, class_="warning") for note in standings.notes[:10]),
        tag("div", (_summary(index, name, totals) for index, name in enumerate(totals)), class_="summaries"),
        tag("p", _KEY, class_="muted"),
        (_table(grouping, standings.scores_by(grouping)) for grouping in GROUPINGS),
        _problems(standings),
        _cases(standings, asked, illustrations(standings, pictured)),
        style=(assets / "report.css").read_text(encoding="utf-8"),
        script=(assets / "report.js").read_text(encoding="utf-8"),
    )


def _name(index: int, name: str) -> Html:
    badge = tag("span", index + 1, class_="badge", style=f"background:{colour_of(index)}")
    return tag("span", badge, name, class_="name")


def _bar(share: Share, colour: str) -> Html:
    low, high = share.interval
    return tag(
        "div",
        tag("i", style=f"width:{share.value:.1%};background:{colour}"),
        tag("b", style=f"left:{low:.1%};width:{high - low:.1%}") if share.of else None,
        class_="bar",
        role="img",
        aria_label=f"{share.value:.0%}, between {low:.0%} and {high:.0%}",
    )


def _summary(index: int, name: str, totals: Mapping[str, Score]) -> Html:
    score, longest = totals[name], max(each.p95_ms for each in totals.values()) or 1
    rows: list[Content] = []
    for words, key, tone in (
        ("Right", "right", "good"),
        ("Wrong clicks", "wrong_clicks", "danger"),
        ("Refusals", "refusals", "warning"),
    ):
        share = score.shares[key]
        rows += [tag("span", words), _bar(share, f"var(--{tone})"), tag("span", _figure(share))]
    for words, ms in (("Median time", score.median_ms), ("p95 time", score.p95_ms)):
        bar = tag("div", tag("i", style=f"width:{ms / longest:.1%};background:var(--muted)"), class_="bar")
        rows += [tag("span", words), bar, tag("span", time_words(ms) if score.cases else "-")]
    faults = f", and {score.faults:,} with a fault" if score.faults else ""
    return tag(
        "section",
        tag("h3", _name(index, name)),
        tag("p", f"{score.right:,} right of {score.cases:,} answered{faults}", class_="muted"),
        tag("div", rows, class_="chart"),
        class_="card",
    )


def _figure(share: Share) -> Content:
    if not share.of:
        return "-"
    return [
        tag("strong", f"{share.value:.0%}", title=f"{share.count} of {share.of}"),
        " ",
        tag("small", share.range_words, class_="muted"),
    ]


def _table(grouping: str, groups: Mapping[str, Mapping[str, Score]]) -> Content:
    rows = []
    for group, scores in groups.items():
        for index, (name, score) in enumerate(scores.items()):
            right, *others = score.shares.values()
            times = (time_words(ms) if score.cases else "-" for ms in (score.median_ms, score.p95_ms))
            cells = (score.cases, _figure(right), _bar(right, colour_of(index)), *map(_figure, others))
            rows.append(
                tag(
                    "tr",
                    None if index else tag("th", group, rowspan=len(scores), scope="rowgroup"),
                    (tag("td", cell) for cell in (_name(index, name), *cells, score.faults, *times)),
                    class_="further" if index else None,
                )
            )
    head = tag(
        "thead", tag("tr", (tag("th", each) for each in (grouping.capitalize(), "Grounder", *_COLUMNS)))
    )
    return [tag("h2", f"By {grouping}"), tag("div", tag("table", head, tag("tbody", rows)), class_="card")]


def _problems(standings: Leaderboard) -> Content:
    if not standings.problems:
        return None
    lines = (tag("p", tag("strong", f"{each.place}: "), each.message) for each in standings.problems)
    return [tag("h2", f"Not scored: {len(standings.problems):,}"), tag("div", lines, class_="card problems")]


def _cases(standings: Leaderboard, cases: list[Case], pictures: Mapping[CaseId, Html]) -> Content:
    among = {case.id: [name for name, test in FILTERS.items() if test(standings, case)] for case in cases}
    counts = {"all": len(cases)} | {name: sum(name in each for each in among.values()) for name in FILTERS}
    links = (
        tag("a", f"{name.capitalize()} {count:,}", href=f"#{name.replace(' ', '-')}")
        for name, count in counts.items()
        if count
    )
    search = tag("input", type="search", placeholder="Search", aria_label="Search the cases")
    key = "Green is the true place. Click a picture to enlarge it."
    if len(cases) > MAX_PICTURES:
        key += f" Only {MAX_PICTURES} cases have one, failures first."
    cards = (_card(standings, case, pictures.get(case.id), among[case.id]) for case in cases)
    return [
        tag("h2", "Cases"),
        tag("nav", links, search),
        tag("p", key, class_="muted"),
        tag("div", cards, class_="cases"),
    ]


def _card(standings: Leaderboard, case: Case, picture: Html | None, among: list[str]) -> Html:
    about = filter(None, (str(case.id), case.kind, case.application, _EXPECTED[case.expected]))
    answers = standings.answers_to(case).items()
    return tag(
        "article",
        picture,
        tag("h3", case.instruction),
        tag("p", tag("small", " · ".join(about)), class_="muted"),
        (_answer(standings.names.index(name), name, answer, case) for name, answer in answers),
        class_="card",
        data_among=" ".join(name.replace(" ", "-") for name in ["all", *among]),
    )


def _answer(index: int, name: str, answer: GrounderAnswer, case: Case) -> Html:
    verdict = answer.verdict(case)
    return tag(
        "div",
        tag("p", _name(index, name), " ", tag("strong", verdict, class_=TONES[verdict])),
        tag("small", " · ".join(filter(None, (answer.words, answer.facts))), class_="muted"),
        answer.reply and tag("details", tag("summary", "Reply"), tag("pre", answer.reply)),
        class_="answer",
    )
