import argparse

from benchmarks.scratch import scratch_site

parser = argparse.ArgumentParser(
    prog="python -m benchmarks.admin",
    description="Load the admin's pages at a million messages, and print the median of five.",
)
parser.add_argument("--postgresql", action="store_true", help="on a server of its own")

with scratch_site(8192, parser.parse_args().postgresql):
    from benchmarks.admin import pages

    pages.measure()
