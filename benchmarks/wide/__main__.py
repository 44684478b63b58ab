import argparse
from collections import defaultdict
from pathlib import Path

from benchmarks.scratch import scratch_site


def main():
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.wide",
        description="Time the server's part in what users do, at one size and at ten times it.",
    )
    parser.add_argument("--keep", type=Path, help="a file to keep the long chats in between runs")
    options = parser.parse_args()
    with scratch_site(128_000) as model:
        from benchmarks import library
        from benchmarks.wide.actions import Session

        model.records = 1
        library.stock(options.keep)
        rows = defaultdict(list)
        for scale in (1, 10):
            for name, cost in Session(scale).costs():
                rows[name].append(cost)
    print("| Milliseconds (of processor time), queries | Usual | Ten times |\n|---|---|---|")
    for name, costs in rows.items():
        print(f"| {name} | {' | '.join(map(str, costs))} |")


if __name__ == "__main__":
    main()
