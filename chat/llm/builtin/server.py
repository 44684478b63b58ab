"""The child process: llama.cpp's server on loopback.

It reads its options from the first line of its input and prints its address. It ends when its
input does, which happens however the parent dies.
"""

import json
import os
import sys
import threading

import loky  # type: ignore[import-untyped]
import xllamacpp  # type: ignore[import-untyped]

# Tokens read at a time. Only between batches does llama.cpp report progress or notice a
# cancellation, and its default of 2,048 takes a processor a minute.
BATCH = 64
NICENESS = 10


def end_with_parent() -> None:
    sys.stdin.read()
    os._exit(0)


def main() -> None:
    if sys.platform != "win32":  # There the parent sets the priority.
        os.nice(NICENESS)
    options = json.loads(sys.stdin.readline())
    watcher = threading.Thread(target=end_with_parent, daemon=True)
    watcher.start()
    to_parent = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # llama.cpp logs to both

    params = xllamacpp.CommonParams()
    params.model.path = options["path"]
    params.hostnames = ["127.0.0.1"]
    params.port = 0
    params.api_keys = [options["key"]]
    # One slot is for chats and one for summaries and titles, so neither evicts the other's prompt.
    params.n_parallel = 2
    params.n_ctx = 2 * options["window"]
    params.cache_idle_slots = False
    params.cache_ram_mib = 1024  # for other chats' prompts; the default is 8 GiB
    params.n_batch = params.n_ubatch = BATCH
    params.ui = False
    params.default_template_kwargs = {"enable_thinking": "false"}  # too slow on a processor
    for name, value in options["sampling"].items():
        setattr(params.sampling, name, value)
    cores = loky.cpu_count(only_physical_cores=True)  # within a container's quota
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = cores
    server = xllamacpp.Server(params)
    os.write(to_parent, f"{server.listening_address}\n".encode())
    watcher.join()


if __name__ == "__main__":
    main()
