"""Tools' results, in as few tokens as will do."""

import base64
import csv
import io
import json
from collections.abc import Sequence
from typing import Any

from mcp_types import CallToolResult, ImageContent, TextContent
from PIL.Image import Image

from pointsay.screen.images import png_bytes
from pointsay.tools import listing

_LARGEST_PNG = 700_000  # bytes; some clients refuse a result of more than 1 MB in base64


def as_json(facts: dict[str, Any]) -> str:
    return json.dumps(facts, ensure_ascii=False, separators=(",", ":"))


def text(words: str) -> CallToolResult:
    return CallToolResult(content=[TextContent(text=words)])


def structured(facts: dict[str, Any]) -> CallToolResult:
    return CallToolResult(content=[TextContent(text=as_json(facts))], structured_content=facts)


def outcome(words: str, facts: dict[str, Any], *, is_error: bool = False) -> CallToolResult:
    """Clients show a model either the text or the structure, so each says it all."""
    return CallToolResult(
        content=[TextContent(text=words), TextContent(text=as_json(facts))],
        structured_content={"summary": words, **facts},
        is_error=is_error,
    )


def table(lines: Sequence[Sequence[str]], notes: Sequence[str], page: int) -> CallToolResult:
    """CSV, with the first line on every page."""
    first, *rows = map(_csv_line, lines or [[]])
    body, footer = listing.page_of([(first, row) for row in rows] or [(first, "")], page)
    remarks = " ".join([f"{len(lines):,} lines in all, any headings included.", *notes, footer])
    return CallToolResult(content=[TextContent(text=body), TextContent(text=remarks.strip())])


def picture(image: Image) -> ImageContent:
    data, kind = png_bytes(image), "image/png"
    if len(data) > _LARGEST_PNG:
        buffer = io.BytesIO()
        image.save(buffer, "JPEG", quality=80)
        data, kind = min((data, kind), (buffer.getvalue(), "image/jpeg"), key=lambda each: len(each[0]))
    return ImageContent(data=base64.b64encode(data).decode("ascii"), mime_type=kind)


def _csv_line(cells: Sequence[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue().removesuffix("\r\n")
