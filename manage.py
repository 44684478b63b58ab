#!/usr/bin/env python
import os
import sys

from django.core.management import execute_from_command_line

from project import cli

if __name__ == "__main__":
    if sys.argv[1:] and sys.argv[1] in cli.COMMANDS:
        cli.main()
    else:
        os.environ.setdefault("DJANGO_SETTINGS_MODULE", "project.settings")
        execute_from_command_line(sys.argv)
