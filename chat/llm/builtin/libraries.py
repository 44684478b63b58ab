"""Whether llama.cpp can load on this system. Slim images lack a library that it needs."""

import subprocess
import sys

from django.utils.translation import gettext as _

LOAD = "import xllamacpp"


def load_error() -> str:
    """The loader's complaint, or nothing if llama.cpp loads. It is tried in a child process."""
    tried = subprocess.run([sys.executable, "-P", "-c", LOAD], capture_output=True, check=False)
    if tried.returncode == 0:
        return ""
    lines = tried.stderr.decode(errors="replace").strip().splitlines()
    return lines[-1] if lines else f"exit status {tried.returncode}"


def explain(error: str) -> str:
    if "libgomp" in error:
        return _(
            "The built-in model needs the system library libgomp. Install it (on Debian and "
            "Ubuntu: apt install libgomp1) and try again, or connect another model."
        )
    message = _("The built-in model cannot run on this system (%(cause)s). Connect another model.")
    return message % {"cause": error}
