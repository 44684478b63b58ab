"""The `longthread` command. Django loads only once the arguments are read, to keep --help quick."""

import argparse
import os
import signal
import sys
from contextlib import nullcontext
from importlib.metadata import version

COMMANDS = {
    "link": "print a fresh sign-in link for the owner",
    "import": "import chats from a file",
    "export": "print a chat as JSON",
    "compact": "shorten a chat now",
    "context": "print the request that each question on standard input would send",
    "backup": "copy everything into a new data folder",
    "serve": "start the server (the default)",
    "worker": "do the background work of scaled mode",
}


def main() -> None:
    options = _parser().parse_args()
    command = options.command or "serve"
    os.environ["DJANGO_SETTINGS_MODULE"] = "project.settings"
    for stop in (signal.SIGINT, signal.SIGTERM):
        # While uvicorn serves, it shuts down in good order before it passes the signal on.
        signal.signal(
            stop, _leave if command in ("serve", "worker") else signal.default_int_handler
        )
    try:
        _run(command, options.arguments if options.command else sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)


def _leave(*_: object) -> None:
    """Exit at once: sys.exit would wait for running tasks, which the sweep takes up again."""
    os._exit(0)


def _run(command: str, arguments: list[str]) -> None:
    import truststore

    truststore.inject_into_ssl()  # The model hub's client would trust only its own certificates.

    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import CommandError, get_commands, load_command_class

    try:
        django.setup()
        from project import database

        database.confine_temporary_files()
        program = load_command_class(get_commands()[command], command)
        parser = program.create_parser("longthread", command)
        parser.called_from_command_line = True  # so that a mistake prints the usage
        options = vars(parser.parse_args(arguments))
        with nullcontext() if command == "serve" else database.as_command():
            program.execute(**options)
    except (ImproperlyConfigured, CommandError) as error:
        sys.exit(f"longthread: {error}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="longthread",
        description="A web chat for conversations that outgrow the model's context window.",
        epilog="commands:\n" + "\n".join(f"  {name:9}{does}" for name, does in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('longthread')}")
    add_server_options(parser)
    parser.add_argument("command", nargs="?", choices=COMMANDS, metavar="COMMAND", help="see below")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="see longthread COMMAND --help")
    return parser


def add_server_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    parser.add_argument("--port", default=8000, type=port, help="default: %(default)s")
    parser.add_argument(
        "--no-browser", dest="browser", action="store_false", help="only print the sign-in link"
    )


def port(value: str) -> int:
    if not 0 <= int(value) < 2**16:
        raise ValueError
    return int(value)
