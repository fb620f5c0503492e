"""What the tests against WPILib share: a private network, a daemon, and the simulator's truth."""

import json
import math
import os
import socket
import subprocess
import sys
import tempfile
import time
import unittest
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

Found = TypeVar("Found")
SKIPPED = 77
PATIENCE_S = 60


def enter_private_network() -> None:
    """Runs this program again with only a loopback, since the peers listen on every interface."""
    if os.environ.get("TAGD_IN_PRIVATE_NETWORK"):
        return
    for flags in ("-n", "-rn"):
        if subprocess.run(["unshare", flags, "true"], capture_output=True).returncode == 0:
            script = 'PATH=$PATH:/sbin:/usr/sbin; ip link set lo up && exec "$@"'
            command = ["unshare", flags, "sh", "-c", script, "sh", sys.executable, *sys.argv]
            os.execvpe("unshare", command, {**os.environ, "TAGD_IN_PRIVATE_NETWORK": "1"})
    print("This user cannot make a network namespace.")
    sys.exit(1 if os.environ.get("TAGD_REQUIRE_PEERS") else SKIPPED)


def eventually(look: Callable[[], Found | None]) -> Found:
    deadline = time.monotonic() + PATIENCE_S
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError("it never happened")
        time.sleep(0.01)
    return found


def clock_lead_us(server_now_us: Callable[[], int]) -> float:
    """How far a server's clock is ahead of the monotonic one, from the tightest of some looks."""
    looks = [(time.monotonic_ns(), server_now_us(), time.monotonic_ns()) for _ in range(20)]
    before, server_us, after = min(looks, key=lambda look: look[2] - look[0])
    return server_us - (before + after) / 2e3


def simulated_robot(frame: int) -> tuple[float, float, float]:
    """x, y and yaw."""
    turns = frame / 30 * math.tau
    return -0.8 * math.sin(turns / 17), 0.8 * math.sin(turns / 11), -turns / 31


class Daemon:
    def __init__(self, test: unittest.TestCase, settings: str) -> None:
        folder = tempfile.TemporaryDirectory()
        test.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        common = "jsonl: results.jsonl\nstate_folder: state\nlog_level: error\n"
        (self.folder / "tagd.yaml").write_text(common + settings)
        command = [os.environ["TAGD"], "run", f"--config={self.folder}/tagd.yaml", "--threads=1"]
        self.process = subprocess.Popen(command)
        test.addCleanup(lambda: test.assertEqual(self.stop(), 0))
        eventually(self.is_listening)

    def is_listening(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", 5800)) == 0

    def stop(self) -> int:
        self.process.terminate()
        return self.process.wait(PATIENCE_S)

    def results(self) -> list[Any]:
        lines = (self.folder / "results.jsonl").read_text().split("\n")[:-1]
        return [json.loads(line) for line in lines]

    def get(self, path: str) -> Any:
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"http://127.0.0.1:5800{path}") as response:
            return json.load(response)

    def output(self, name: str) -> Any:
        return next(one for one in self.get("/api/status")["outputs"] if one["name"] == name)
