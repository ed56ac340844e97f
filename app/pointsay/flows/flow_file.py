"""The flow file. Comments are kept, each above the step that it stood over or beside."""

import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import yaml
from pydantic import ValidationError
from yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from pointsay.errors import BadInput, NewerFile
from pointsay.flows.flow import MAX_NESTING, MAX_STEPS, Flow, FlowStep, Pointed
from pointsay.flows.instructions import looks_like_heading
from pointsay.flows.text_files import checked_encoding, decoded, read_limited
from pointsay.flows.yaml_nodes import Document, line_of
from pointsay.grounding.memory.fingerprint import Fingerprint
from pointsay.storage import write_atomic

FORMAT_VERSION = 2
"""The newest. A file gets the lowest version that holds it, so that older releases can still run it."""
MAX_MEGABYTES = 8
MAX_TIMEOUT = 3600

# The fields of a flow that are written as they are, each with the version that brought it.
_OPTIONS = {"timeout": 1, "secrets": 1, "decimal": 1, "dates": 1, "encoding": 2, "on_error": 2, "practice": 1}
_KEYS = ("version", "name", *_OPTIONS, "steps", "targets")
_STEP_KEYS = ("do", "disabled", "timeout", "check", "steps")
_BLOCK_KEYS = ("if", "unless", "repeat", "repeat until", "repeat while", "until")
_BODY_KEYS = ("then", "steps", "do")


def load_flow(path: Path) -> Flow:
    """Whether its sentences make sense is left to `plan`, so that the tab can open a flow to mend it."""
    source = decoded(read_limited(path, MAX_MEGABYTES), path.name, "If that is wrong, save it as UTF-8.")
    document = Document(path.name, source.text)
    if not isinstance(document.root, MappingNode):
        raise BadInput(f'{path.name} is not a flow. A flow has the lines "version: 1", "name:" and "steps:".')
    top = document.mapping(document.root, "A flow")
    version = _version(document, top.get("version"), path)
    document.refuse_other_keys(document.root, _KEYS)
    for key in (key for key in top if _OPTIONS.get(key, 1) > version):
        raise document.error(top[key], f'{key} needs "version: {_OPTIONS[key]}" at the top of the file.')
    steps = list(_steps(document, top.get("steps"), 0))
    if len(steps) > MAX_STEPS:
        raise document.error(
            steps[MAX_STEPS].line, f"A flow holds at most {MAX_STEPS:,} steps. Split it in two."
        )
    for step in (step for step in steps if version < 2 and (step.depth or not step.checks)):
        what = "A block" if step.depth else "check"
        raise document.error(step.line, f'{what} needs "version: 2" at the top of the file.')
    on_error = _one_of(
        document, top.get("on_error"), "(?i)halt|skip", "on_error must be halt or skip."
    ).lower()
    secrets = top.get("secrets")
    secret_nodes = [secrets] if isinstance(secrets, ScalarNode) else document.items(secrets, "The secrets")
    flow = Flow(
        name=document.text(top.get("name"), "The name") or path.stem,
        steps=tuple(steps),
        timeout=_seconds(document, top.get("timeout")),
        secrets=tuple(filter(None, (document.text(node, "A secret's name") for node in secret_nodes))),
        decimal=_one_of(document, top.get("decimal"), r"[.,]", 'decimal must be "." or ",".'),
        dates=_one_of(
            document, top.get("dates"), r"(?i)(?:[dmy]{1,4}\W{0,2}){3}", "Write dates like dd.mm.yyyy."
        ),
        encoding=_encoding(document, top.get("encoding")),
        on_error="skip" if on_error == "skip" else "halt" if on_error else "",
        practice=document.flag(top.get("practice"), "practice"),
        targets=tuple(_pointed(document, node) for node in document.items(top.get("targets"), "The targets")),
        path=path,
        notes=source.notes,
    )
    return _with_comments(flow, document)


def save_flow(flow: Flow, path: Path) -> None:
    options = {key: each for key in _OPTIONS if (each := getattr(flow, key))}
    versions = [
        *(_OPTIONS[key] for key in options),
        *(2 for step in flow.steps if step.depth or not step.checks),
    ]
    head = {"version": max(versions, default=1), "name": flow.name, **options}
    lines = [*flow.comments, *_dumped(head), "steps:"]
    for step in flow.steps:
        extras = {key: each for key in ("disabled", "timeout") if (each := getattr(step, key))}
        extras |= {} if step.checks else {"check": False}
        entry: object = {"do": step.sentence, **extras} if extras else step.sentence
        if step.opens_block:
            heading = step.sentence.rstrip().removesuffix(":")
            is_plain = not extras and len(heading) < 100  # YAML writes a longer key in another way
            entry = {heading: []} if is_plain else {"do": heading, **extras, "steps": []}
        written = _dumped([entry])
        written[-1] = written[-1].removesuffix(" []") if step.opens_block else written[-1]
        lines += (f"  {'    ' * step.depth}{line}" for line in (*step.comments, *written))
    if flow.targets:
        targets = [{"words": each.words, **each.target.model_dump(mode="json")} for each in flow.targets]
        lines += _dumped({"targets": targets}, compact=True)
    write_atomic(path, "\n".join([*lines, ""]).encode())


def _dumped(value: object, *, compact: bool = False) -> list[str]:
    style = None if compact else False
    text = yaml.safe_dump(
        value, allow_unicode=True, sort_keys=False, width=sys.maxsize, default_flow_style=style
    )
    return text.removesuffix("\n").split("\n")


def _version(document: Document, node: Node | None, path: Path) -> int:
    found = re.fullmatch(r"([1-9]\d{0,8})(\.\d+)?", document.text(node, "The version"))
    if not found:
        raise document.error(node or 1, 'A flow begins with the line "version: 1".')
    if float(found[0]) > FORMAT_VERSION:
        raise NewerFile(
            f"{path.name} is a flow of version {found[0]}, and this Pointsay reads up to {FORMAT_VERSION}. "
            "Please update Pointsay to use it."
        )
    return int(found[1])


def _encoding(document: Document, node: Node | None) -> str:
    name = document.text(node, "encoding")
    try:
        return name and checked_encoding(name)
    except BadInput as error:
        raise document.error(node or 1, str(error)) from None


def _steps(document: Document, parent: Node | None, depth: int) -> Iterator[FlowStep]:
    nodes = (
        [parent]
        if depth and isinstance(parent, ScalarNode) and parent.value
        else document.items(parent, "The steps")
    )
    for node in nodes:
        if depth > MAX_NESTING:
            raise document.error(node, f"Blocks are nested at most {MAX_NESTING} deep. Split the flow.")
        for step, inner in _blocks(document, node) or [(_step(document, node), None)]:
            if inner is not None and not step.opens_block:
                raise document.error(
                    step.line,
                    'Steps can be indented under a heading such as "if Saved shows:" or "repeat 3 times:".',
                )
            yield replace(step, depth=depth)
            yield from _steps(document, inner, depth + 1)


def _blocks(document: Document, node: Node) -> list[tuple[FlowStep, Node | None]]:
    """Each heading of an entry, with its steps. `if: C` with `then:` says the same as `if C:`."""
    if not isinstance(node, MappingNode) or not node.value:
        return []
    entries, pairs = document.mapping(node, "A step"), list(node.value)
    first, found = next(iter(entries)), list[tuple[FlowStep, Node | None]]()
    if first in _BLOCK_KEYS:
        body = next((key for key in _BODY_KEYS if key in entries), "then")
        document.refuse_other_keys(node, (first, body, "otherwise", "else"))
        words = f"{'repeat until' if first == 'until' else first} {_sentence(document, entries[first])}"
        words += " times" * bool(re.fullmatch(r"repeat (\d+|\{.*\})", words))
        found.append((FlowStep(f"{words}:", line=line_of(node)), entries.get(body)))
        pairs = [pair for pair in pairs if pair[0].value.strip().lower() not in (first, body)]
    elif "do" in entries:
        step = _step(document, node)
        heading = replace(step, sentence=f"{step.sentence.removesuffix(':')}:")
        return [(heading, entries["steps"])] if "steps" in entries else []
    elif (
        not any(isinstance(value, SequenceNode) for _, value in pairs) and (len(pairs) == 1 and " " in first)
    ) or not (looks_like_heading(f"{first}:") or isinstance(pairs[0][1], SequenceNode)):
        return []
    for key, inner in pairs:
        heading_words = f"{document.text(key, 'A heading')}:"
        if isinstance(inner, ScalarNode) and inner.value:
            found.append((FlowStep(f"{heading_words} {_sentence(document, inner)}", line=line_of(key)), None))
        else:
            found.append((FlowStep(heading_words, line=line_of(key)), inner))
    return found


def _step(document: Document, node: Node) -> FlowStep:
    if not isinstance(node, MappingNode):
        return FlowStep(_sentence(document, node), line=line_of(node))
    if len(node.value) == 1 and " " in str(node.value[0][0].value) and not node.flow_style:
        # To YAML, `type "Re: hello" into Subject` is a key and its value. To its writer it is a sentence.
        start, end = node.start_mark, node.value[0][1].end_mark
        if start.line == end.line:
            _refuse_cut_sentence(document, node.value[0][1])
            return FlowStep(document.lines[start.line][start.column : end.column].strip(), line=line_of(node))
    entries = document.mapping(node, "A step")
    if "do" not in entries:
        raise document.error(node, 'A step is a sentence such as "click Save", or "do:" and such a sentence.')
    document.refuse_other_keys(node, _STEP_KEYS)
    return FlowStep(
        _sentence(document, entries["do"]),
        disabled=document.flag(entries.get("disabled"), "disabled"),
        timeout=_seconds(document, entries.get("timeout")),
        checks="check" not in entries or document.flag(entries["check"], "check"),
        line=line_of(node),
    )


def _sentence(document: Document, node: Node) -> str:
    sentence = document.text(node, "A step")
    _refuse_cut_sentence(document, node)
    if not getattr(node, "style", None) and node.end_mark.line > node.start_mark.line:
        following = (
            line.strip() for line in document.lines[node.start_mark.line + 1 : node.end_mark.line + 1]
        )
        if any(line.startswith("-") for line in following):
            raise document.error(
                line_of(node) + 1, "This step is indented further than the one above. Line them up."
            )
    return sentence


def _refuse_cut_sentence(document: Document, node: Node) -> None:
    rest = _rest_of_line(document, node)
    if (
        not getattr(node, "style", None)
        and rest.startswith("#")
        and (rest[1:2].strip() or rest.count('"') % 2)
    ):
        raise document.error(
            node, "A # begins a comment and cuts this step short. Put the whole step in 'single quotes'."
        )


def _rest_of_line(document: Document, node: Node) -> str:
    line, column = int(node.end_mark.line), int(node.end_mark.column)
    return document.lines[line][column:].strip() if line < len(document.lines) else ""


def _seconds(document: Document, node: Node | None) -> float | None:
    if node is None:
        return None
    found = re.fullmatch(r"(\d{1,9}(?:[.,]\d{1,9})?) ?s?", document.text(node, "timeout"))
    seconds = float(found[1].replace(",", ".")) if found else 0
    if not 0 < seconds <= MAX_TIMEOUT:
        raise document.error(node, f"timeout must be a number of seconds, above 0 and at most {MAX_TIMEOUT}.")
    return int(seconds) if seconds % 1 == 0 else seconds


def _one_of(document: Document, node: Node | None, pattern: str, problem: str) -> str:
    text = document.text(node, "This")
    if node and not re.fullmatch(pattern, text):
        raise document.error(node, problem)
    return text


def _pointed(document: Document, node: Node) -> Pointed:
    words = document.text(document.mapping(node, "A target").get("words"), "A target's words")
    try:
        return Pointed(words, Fingerprint.model_validate(document.plain(node)))
    except ValidationError:
        raise document.error(
            node, "This target is damaged. Delete it, and point at the thing again."
        ) from None


def _with_comments(flow: Flow, document: Document) -> Flow:
    """A comment that follows the last step, or stands among the options, goes to the top."""
    assert document.root
    scalars, pending = [], [document.root]
    while pending:
        node = pending.pop()
        if isinstance(node, ScalarNode):
            scalars.append(node)
        else:
            pending += (
                (each for pair in node.value for each in pair)
                if isinstance(node, MappingNode)
                else node.value
            )
    comments = {number: line.strip() for number, line in enumerate(document.lines, 1)}
    for node in sorted(scalars, key=lambda each: each.end_mark.index):
        comments |= dict.fromkeys(range(line_of(node), node.end_mark.line + 1), "")
        comments[node.end_mark.line + 1] = _rest_of_line(document, node)
    first = next((line_of(key) for key, _ in document.root.value if key.value.lower() == "steps"), 0)
    above: dict[int, list[str]] = {}
    for number, comment in comments.items():
        if comment.startswith("#"):
            owner = next((step.line for step in flow.steps if first < number <= step.line), 0)
            above.setdefault(owner, []).append(comment)
    steps = tuple(replace(step, comments=tuple(above.pop(step.line, ()))) for step in flow.steps)
    return replace(flow, steps=steps, comments=tuple(above.get(0, ())))
