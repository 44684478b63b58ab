"""The child process: llama.cpp's server on loopback.

It reads its options from the first line of its input and prints its address. It ends when its
input does, which happens however the parent dies.
"""

import json
import os
import sys
import threading

import xllamacpp  # type: ignore[import-untyped]


def end_with_parent() -> None:
    sys.stdin.read()
    os._exit(0)


def main() -> None:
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
    params.n_ctx = options["window"]
    params.n_parallel = 1
    params.ui = False
    params.cache_ram_mib = 1024  # for other chats' prompts; the default is 8 GiB
    params.default_template_kwargs = {"enable_thinking": "false"}  # too slow on a processor
    threads = max(1, (os.cpu_count() or 1) - 1)
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    server = xllamacpp.Server(params)
    os.write(to_parent, f"{server.listening_address}\n".encode())
    watcher.join()


if __name__ == "__main__":
    main()
