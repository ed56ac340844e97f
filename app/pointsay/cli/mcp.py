"""`pointsay mcp`: serve the desktop to an MCP client on stdio."""

import argparse

from pointsay.cli import terminal


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "An MCP client starts this by itself. What it looks at goes to that client's model."
    parser.add_argument(
        "--allow-input", action="store_true", help="let the client click and type; without this it only looks"
    )


def run(args: argparse.Namespace) -> int:
    from pointsay.mcp_server import make_server

    with terminal.open_services(will_act=args.allow_input) as services:
        rights = "look, click and type" if args.allow_input else "look, but not click or type"
        terminal.say(f"Serving MCP on stdio. The client may {rights}; what it sees goes to its model.")
        make_server(services, allow_input=args.allow_input).run("stdio")
    return 0
