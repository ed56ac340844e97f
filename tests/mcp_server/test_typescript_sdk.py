"""The TypeScript SDK, fetched by npm, as the client."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
@pytest.mark.timeout(900)
@pytest.mark.skipif(not shutil.which("npm"), reason="needs Node.js and npm")
def test_it_fills_in_and_submits_a_form(desk, tmp_path):
    install = ["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefix", tmp_path]
    subprocess.run([*install, "@modelcontextprotocol/sdk@1"], check=True)
    script = shutil.copy(Path(__file__).with_name("fill_form.mjs"), tmp_path)
    form = desk.launch("chromium")

    printed = json.loads(
        desk.run("node", script, sys.executable, "-m", "pointsay", "mcp", "--allow-input", timeout=600)
    )

    form.wait_for("click", "save")
    assert [form.value(name) for name in ("name", "email", "subscribe")] == ["Ada", "ada@example.com", True]
    assert printed["checked"] and [each.get("value") for each in printed["elements"]][:2] == [
        "Ada",
        "ada@example.com",
    ]
