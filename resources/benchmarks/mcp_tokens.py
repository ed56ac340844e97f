"""What the MCP tools' answers and schemas cost a model, on the corpus's picture and tree of LibreOffice Calc.

Run from the repository's root: python -m resources.benchmarks.mcp_tokens [--show]
It needs `pip install huggingface-hub tokenizers`.
"""

import argparse
import asyncio
import json
from pathlib import Path

from huggingface_hub import hf_hub_download
from pydantic import TypeAdapter
from tokenizers import Tokenizer

from pointsay.actions import CLA
from pointsay.bootstrap import Services
from pointsay.mcp_server import make_server
from pointsay.screen.frame import Frame
from pointsay.screen.images import load_image
from pointsay.screen.node_files import load_nodes
from pointsay.screen.scene import Scene
from pointsay.tools import listing

_CALC = Path(__file__).parents[1] / "corpus/screens/calc-main.png"
_TOKENIZERS = ("openai-community/gpt2", "HuggingFaceTB/SmolLM2-135M-Instruct")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", action="store_true", help="print the lines too")
    show = parser.parse_args().show
    tokenizers = [
        Tokenizer.from_file(hf_hub_download(name, "tokenizer.json")).compile() for name in _TOKENIZERS
    ]

    def report(what: str, text: str) -> None:
        print(f"{what}: {' or '.join(str(len(each.encode(text).ids)) for each in tokenizers)} tokens")

    services, picture = Services(), load_image(_CALC)
    for way, nodes in (("tree", load_nodes(_CALC.with_suffix(".elements.json"))), ("pixels", ())):
        elements = listing.worth_listing(services.offline.read(Scene(Frame(picture), nodes)))
        body, footer = listing.page_of(listing.compact_lines(elements), 1)
        report(f"read_screen by {way}, {len(elements)} elements, {footer or 'one page'}", body)
        if show:
            print(body)
    tools = asyncio.run(make_server(services, allow_input=True).list_tools())
    report("The union of all actions", json.dumps(TypeAdapter(CLA).json_schema()))
    report(
        "perform's schema", json.dumps(next(each for each in tools if each.name == "perform").input_schema)
    )
    report("All tools", json.dumps([[each.name, each.description, each.input_schema] for each in tools]))


if __name__ == "__main__":
    main()
