import argparse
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
        from benchmarks.wide import actions, turn

        model.records = 1
        library.stock(options.keep)
        table({f"{n:,} messages": turn.stages(n) for n in (10, 1_000, 50_000)})
        table({"Usual": list(actions.costs(1)), "Ten times": list(actions.costs(10))})


def table(columns):
    print(f"\n| Time (queries) | {' | '.join(columns)} |\n|{'---|' * (len(columns) + 1)}")
    for row in zip(*columns.values(), strict=True):
        print(f"| {row[0][0]} | {' | '.join(str(cost) for _, cost in row)} |")


if __name__ == "__main__":
    main()
