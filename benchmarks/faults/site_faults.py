"""Faults that strike a whole site. Each returns when its cause is over, by the monotonic clock."""

import signal
import subprocess
import time
from contextlib import contextmanager

DISK = "320m"
STALL_SECONDS = 40


@contextmanager
def small_disk(folder):
    """Mounting needs root."""
    options = f"size={DISK},mode=711"
    subprocess.run(["mount", "-t", "tmpfs", "-o", options, "tmpfs", folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def kill_web(site, chance):
    """The time that it takes to start again counts against it."""
    killed = time.monotonic()
    site.kill(chance.choice(site.webs))
    return killed


def kill_worker(site, chance):
    killed = time.monotonic()
    site.kill(site.workers[0])
    return killed


def stall_web(site, chance):
    """Freeze a web process for longer than any lease or timeout, while the model keeps sending."""
    process = chance.choice(site.webs).process
    process.send_signal(signal.SIGSTOP)
    time.sleep(STALL_SECONDS)
    process.send_signal(signal.SIGCONT)
    return time.monotonic()


def restart_redis(site, chance):
    site.redis.stop()
    time.sleep(chance.choice([0, 2, 8]))
    site.redis.start()
    return time.monotonic()


def restart_postgres(site, chance):
    """An immediate stop is a crash. The longest pause outlasts every lease."""
    site.postgres.stop(chance.choice(["fast", "immediate"]))
    time.sleep(chance.choice([0, 3, 18]))
    site.postgres.start()
    return time.monotonic()


def fill_disk(site, chance):
    assert site.folder.is_mount()
    ballast = site.folder / "ballast"
    if not site.scaled:  # SQLite would go on for a while in the space that its log has.
        site.inside("empty_log")
    with ballast.open("wb", buffering=0) as file:
        until = time.monotonic() + chance.choice([3, 6, 18])
        while time.monotonic() < until:
            try:
                file.write(bytes(2**20))
            except OSError:
                time.sleep(0.01)
    ballast.unlink()
    if site.scaled and not site.postgres.running:  # It stops if its log cannot grow.
        site.postgres.start()
    return time.monotonic()
