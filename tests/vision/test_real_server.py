"""Against a server that this project did not write. See docs/dev/agents.md."""

import os

import pytest

from pointsay.grounding.vision import GrounderConfig
from pointsay.grounding.vision.calibration_run import calibrate

SERVER = os.environ.get("SMOLVLM_API_BASE")
MODEL = "HuggingFaceTB/SmolVLM-256M-Instruct"


@pytest.mark.slow
@pytest.mark.timeout(3600)
@pytest.mark.skipif(not SERVER, reason=f"set SMOLVLM_API_BASE to a server that runs {MODEL}")
async def test_calibration_says_that_a_tiny_model_cannot_point():
    calibration = await calibrate(GrounderConfig(api_base=SERVER, model=MODEL, timeout=900))
    print(calibration.verdict)
    assert calibration.space is None and "cannot point" in calibration.verdict
    assert calibration.targets <= 4
