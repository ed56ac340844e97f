"""`pointsay calibrate`: test the connected model and learn how it counts pixels."""

import argparse
import asyncio
import sys

from pointsay.errors import BadInput, PointsayError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Tests the model chosen in Settings, or the one named by POINTSAY_API_BASE, POINTSAY_MODEL and "
        "POINTSAY_API_KEY. Only generated pictures are sent. Exits with 4 if the model cannot point."
    )


def run(args: argparse.Namespace) -> int:
    from pointsay.grounding.cascade import config_for
    from pointsay.grounding.vision.calibration_run import MOST_PICTURES, calibrate
    from pointsay.settings import load_settings
    from pointsay.settings.addresses import host_of

    settings = load_settings().model
    connection = settings.connection()
    if not connection:
        raise BadInput(
            "No model is connected. Add one in Settings, or set POINTSAY_API_BASE and POINTSAY_MODEL."
        )
    print(
        f"Testing {connection.model} at {host_of(connection.api_base)} with up to {MOST_PICTURES} "
        "generated pictures. Nothing from your screen is sent.",
        file=sys.stderr,
    )

    def progress(number: int) -> None:
        if sys.stderr.isatty():
            print(f"Picture {number}", end="\r", file=sys.stderr)

    config = asyncio.run(config_for(settings, connection))
    calibration = asyncio.run(calibrate(config, progress))
    print(calibration.verdict)
    return 0 if calibration.space else PointsayError.exit_code
