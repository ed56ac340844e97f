"""YAML as a tree of plain text with line numbers. Nothing is constructed from it, so nothing can run."""

import re

import yaml
from yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from pointsay.errors import BadInput

MAX_DEPTH = 18
MAX_NODES = 200_000

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# `- type "Re: {name}" into Subject` is no YAML, but there is only one thing that it can mean.
_COLON_IN_QUOTES = re.compile(r'^( *- )(\w[^":#]*"[^":]*: [^"]*"[^#]*)(# .*)?$')


class Document:
    def __init__(self, name: str, text: str) -> None:
        self._name = name
        self.lines = re.split("\r\n|[\n\r\x85\u2028\u2029]", text)
        self.root = self._composed(text, may_mend=True)

    def error(self, where: Node | int, problem: str) -> BadInput:
        line = where if isinstance(where, int) else line_of(where)
        return BadInput(f"{self._name}, line {line}: {problem}")

    def mapping(self, node: Node, what: str) -> dict[str, Node]:
        if not isinstance(node, MappingNode):
            raise self.error(node, f"{what} must be lines of the form key: value.")
        entries: dict[str, Node] = {}
        for key, value in node.value:
            name = self.text(key, "A key").lower()
            if name in entries:
                raise self.error(key, f'"{name[:40]}" is given twice. Keep one.')
            entries[name] = value
        return entries

    def refuse_other_keys(self, node: Node, known: tuple[str, ...]) -> None:
        for key, _ in node.value:
            if key.value.strip().lower() not in known:
                raise self.error(key, f'"{key.value[:40]}" is not known here. Use: {", ".join(known)}.')

    def items(self, node: Node | None, what: str) -> list[Node]:
        if node is None or node.value == "":
            return []
        if not isinstance(node, SequenceNode):
            raise self.error(node, f'{what} must be a list, with "- " before each.')
        return list(node.value)

    def text(self, node: Node | None, what: str) -> str:
        if node is not None and not isinstance(node, ScalarNode):
            raise self.error(
                node, f"{what} must be text. If it begins with {{ or [, put it in 'single quotes'."
            )
        return str(node.value).strip() if node else ""

    def flag(self, node: Node | None, what: str) -> bool:
        word = self.text(node, what).lower()
        if node and word not in ("true", "yes", "false", "no"):
            raise self.error(node, f"{what} must be true or false.")
        return word in ("true", "yes")

    def plain(self, node: Node) -> object:
        if isinstance(node, MappingNode):
            return {key: self.plain(value) for key, value in self.mapping(node, "").items()}
        return [self.plain(each) for each in node.value] if isinstance(node, SequenceNode) else node.value

    def _composed(self, text: str, *, may_mend: bool) -> Node | None:
        try:
            self._check_limits(text)
            root: Node | None = yaml.compose(text, _LOADER)
        except yaml.MarkedYAMLError as error:
            mended = [*map(_mended, self.lines)]
            if not may_mend or mended == self.lines:
                raise self._unreadable(error) from None
            self.lines = mended
            return self._composed("\n".join(mended), may_mend=False)
        except yaml.YAMLError:
            raise BadInput(f"{self._name} is not a text file. A flow is YAML, saved as UTF-8.") from None
        return root

    def _check_limits(self, text: str) -> None:
        depth = 0
        for count, event in enumerate(yaml.parse(text, _LOADER)):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            line = event.start_mark.line + 1 if event.start_mark else 1
            if isinstance(event, yaml.AliasEvent) or getattr(event, "tag", None):
                raise self.error(line, "A flow has no YAML aliases (*) or tags (!). Write the step out.")
            if depth > MAX_DEPTH or count > MAX_NODES:
                raise self.error(line, "This is far larger or more deeply nested than a flow can be.")

    def _unreadable(self, error: yaml.MarkedYAMLError) -> BadInput:
        mark = error.problem_mark
        if error.context_mark and re.search("quoted|simple key", error.context or ""):  # it began there
            mark = error.context_mark
        line = min(mark.line if mark else 0, len(self.lines) - 1)
        remedy = (
            "Line up the steps, and put one that holds a colon or begins with a quote in 'single quotes'."
        )
        if "\t" in self.lines[line]:
            remedy = "Indent with spaces, not tabs."
        return self.error(line + 1, f"This is not valid YAML ({error.problem}). {remedy}")


def _mended(line: str) -> str:
    """Copying from a web page leaves no-break spaces where YAML wants plain ones."""
    line = re.sub(r"^[\s-]*(?:\w+:\s*)?", lambda opening: opening[0].replace("\xa0", " "), line)
    return _COLON_IN_QUOTES.sub(_single_quoted, line)


def _single_quoted(found: re.Match[str]) -> str:
    sentence = found[2].strip().replace("'", "''")
    return f"{found[1]}'{sentence}' {found[3] or ''}"


def line_of(node: Node) -> int:
    return int(node.start_mark.line) + 1
