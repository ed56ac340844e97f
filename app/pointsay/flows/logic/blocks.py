"""From a flow's indented lines to the statements of each of its sections."""

from collections.abc import Sequence
from dataclasses import replace

from pointsay.flows.instructions import SECTION_TITLES, Instruction, Section
from pointsay.flows.logic.statements import Body, If, Line, Repeat, Statement

Source = tuple[int, Instruction | None, bool]
"""A line's depth, its instruction if it makes sense, and whether it is enabled."""


def assembled(lines: Sequence[Source]) -> tuple[dict[Section, Body], dict[int, str]]:
    """Also, by its number, what is wrong with each line that is out of place."""
    sections: dict[Section, Body] = {"before": (), "rows": (), "after": (), "recovery": ()}
    problems: dict[int, str] = {}

    def block(start: int, end: int, section: Section) -> Body:
        body: list[Statement] = []
        follows = False  # the last of `body` is the step above, and not one further up
        while start < end:
            (depth, instruction, is_on), number = lines[start], start + 1
            start = next((at for at in range(number, end) if lines[at][0] <= depth), end)
            if not (instruction and is_on):
                follows = follows and bool(instruction and instruction.is_otherwise)
                continue
            own = section if instruction.section == "rows" else instruction.section
            inner = block(number, start, own)
            line = Line(number, _with_block(instruction.body, inner))
            if "the block" in instruction.statements and start == number:
                problems[number] = "This block has no steps. Indent one under it."
            if own != "rows" and "skip the row" in instruction.statements:
                problems[number] = "There is no row to skip here."
            if instruction.section != "rows":
                if depth:
                    problems[number] = f'"{SECTION_TITLES[own]}" cannot be inside a block. Move it out.'
                sections[own] += (line,)
            elif not instruction.is_otherwise:
                body.append(line)
            elif follows and (joined := _with_otherwise(body[-1], line)):
                body[-1] = joined
            else:
                problems[number] = 'This "otherwise" has no "if" just above it. Add one, or move it.'
            follows = instruction.section == "rows"
        return tuple(body)

    rows = block(0, len(lines), "rows")
    return sections | {"rows": rows}, problems


def _with_block(body: Body, inner: Body) -> Body:
    """Only the end of a line can stand for its block."""
    *first, last = body
    if isinstance(last, If) and last.otherwise:
        return (*first, replace(last, otherwise=_with_block(last.otherwise, inner)))
    if isinstance(last, If):
        return (*first, replace(last, then=_with_block(last.then, inner)))
    if isinstance(last, Repeat):
        return (*first, replace(last, body=_with_block(last.body, inner)))
    return (*first, *inner) if last == "the block" else body


def _with_otherwise(above: Statement, line: Line) -> Statement | None:
    """`above`, with `line` at the end of its chain of ifs. None if that has no open end."""
    if isinstance(above, If) and not above.otherwise:
        return replace(above, otherwise=(line,))
    if isinstance(above, If):
        last = _with_otherwise(above.otherwise[-1], line)
        return last and replace(above, otherwise=(*above.otherwise[:-1], last))
    # Not into a plain "otherwise:" block, whose steps are lines of their own.
    if isinstance(above, Line) and above.body and not isinstance(above.body[-1], Line):
        last = _with_otherwise(above.body[-1], line)
        return last and replace(above, body=(*above.body[:-1], last))
    return None
