"""The `longthread` command. Django loads only once the arguments are read, to keep --help quick."""

import argparse
import os
import signal
import sys
from importlib.metadata import version

COMMANDS = {
    "link": "print a fresh sign-in link for the owner",
    "import": "import chats from a file",
    "export": "print a chat as JSON",
    "compact": "shorten a chat now",
    "context": "print the request that each question on standard input would send",
    "backup": "copy everything into a new data folder",
    "worker": "do the background work of scaled mode",
}


def main() -> None:
    options = _parser().parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "project.settings"
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import CommandError

    try:
        django.setup()
        if options.command:
            _run(options.command, options.arguments)
        else:
            _serve(options.host, options.port, options.browser)
    except (ImproperlyConfigured, CommandError) as error:
        sys.exit(f"longthread: {error}")
    except KeyboardInterrupt:
        # Python would wait for running tasks. Their work is in the database, and is taken up again.
        os._exit(0 if options.command in (None, "worker") else 130)


def _run(command: str, arguments: list[str]) -> None:
    from django.core.management import get_commands, load_command_class

    from project import database

    program = load_command_class(get_commands()[command], command)
    with database.as_command():
        program.run_from_argv(["longthread", command, *arguments])


def _serve(host: str, port: int, browser: bool) -> None:
    from project import database
    from project.server import run

    listener = run.listen(host, port)
    with database.as_server():
        run.serve(listener, host, browser)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="longthread",
        description="A web chat for conversations that outgrow the model's context window.\n"
        "Without a command, it starts the server.",
        epilog="commands:\n" + "\n".join(f"  {name:9}{does}" for name, does in COMMANDS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {version('longthread')}")
    parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    parser.add_argument("--port", default=8000, type=port, help="default: %(default)s")
    parser.add_argument(
        "--no-browser", dest="browser", action="store_false", help="only print the sign-in link"
    )
    parser.add_argument("command", nargs="?", choices=COMMANDS, metavar="COMMAND", help="see below")
    parser.add_argument("arguments", nargs=argparse.REMAINDER, help="see longthread COMMAND --help")
    return parser


def port(value: str) -> int:
    if not 0 <= int(value) < 2**16:
        raise ValueError
    return int(value)
