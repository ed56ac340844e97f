"""What a tool call gives back: MCP's content blocks, whose fields also answer to their names on the wire."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import mcp_types


class ImageContent(mcp_types.ImageContent):
    @property
    def mimeType(self) -> str:
        return self.mime_type


Block = mcp_types.TextContent | ImageContent


@dataclass(frozen=True)
class ToolResult:
    content: list[Block]
    isError: bool = False

    @property
    def is_error(self) -> bool:
        return self.isError


def text_block(text: str) -> Block:
    return mcp_types.TextContent(text=text)


def png_block(data: str) -> Block:
    return ImageContent(data=data, mime_type="image/png")


def blocks_from(value: object) -> list[Block]:
    """Whatever a tool returned, as content. Anything but blocks and text becomes JSON."""
    items: list[Any] = value if isinstance(value, list) else [value]
    if items and all(isinstance(item, mcp_types.TextContent | mcp_types.ImageContent) for item in items):
        return [ImageContent(**item.model_dump()) if item.type == "image" else item for item in items]
    if value is None:
        return []
    return [text_block(value if isinstance(value, str) else json.dumps(value, default=str))]


def text_of(blocks: Sequence[object]) -> str:
    return "\n".join(text for block in blocks if (text := getattr(block, "text", "")))
