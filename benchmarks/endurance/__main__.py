import argparse

from benchmarks.scratch import scratch_site


def main():
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks.endurance",
        description="Talk for thousands of turns, with files, tools and a summariser that fails.",
    )
    parser.add_argument("window", type=int)
    parser.add_argument("--turns", type=int, default=2_000)
    parser.add_argument("--failures", type=float, default=0.3, help="the share of summary calls")
    options = parser.parse_args()
    with scratch_site(options.window) as model:
        from benchmarks.endurance.talk import Talk

        talk = Talk(model, options.failures)
        for number in range(options.turns):
            talk.turn(number)
        print("\n".join(f"{name}: {value}" for name, value in talk.figures().items()))


if __name__ == "__main__":
    main()
