"""WPILib's server starts late, is paused, and restarts with a new clock, again and again."""

import itertools
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
import unittest
from pathlib import Path

from robot import PATIENCE_S, Daemon, clock_lead_us, enter_private_network, eventually

RESTARTS = 20
RECOVERY_S = 2
CLOCK_TOLERANCE_US = 1000


def serve() -> None:
    """Prints 0 once it has started, and then each result's time on the monotonic clock."""
    import hal
    import ntcore

    hal.initialize(500, 0)  # The clock now starts at 0, as a robot's does.
    server = ntcore.NetworkTableInstance.getDefault()
    every_value = ntcore.PubSubOptions(sendAll=True, keepDuplicates=True, pollStorage=100)
    results = server.getIntegerArrayTopic("/tagd/cameras/front/tag_ids").subscribe([], every_value)
    lead_us = clock_lead_us(ntcore._now)
    server.startServer(persist_filename="/dev/null")
    print("time 0", flush=True)
    while True:
        for result in results.readQueue():
            print("time", result.time - lead_us, flush=True)
        time.sleep(0.005)


class Server:
    def __init__(self, test: unittest.TestCase) -> None:
        command = [sys.executable, __file__, "serve"]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        )
        test.addCleanup(self.kill)
        self.times_us: queue.Queue[float] = queue.Queue()
        threading.Thread(target=self.read).start()
        self.times_us.get(timeout=PATIENCE_S)

    def read(self) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in lines:
                if line.startswith("time "):
                    self.times_us.put(float(line.split()[1]))

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


class RestartTest(unittest.TestCase):
    def expect_results(self, server: Server) -> None:
        """Of frames from now on, in time, and with their capture times."""
        start_s = time.monotonic()
        first_error_us = None
        while time.monotonic() < start_s + RECOVERY_S:
            time_us = server.times_us.get(timeout=RECOVERY_S)
            waited_s = time.monotonic() - start_s
            if start_s - 10 < time_us / 1e6 < start_s:
                continue
            error_us = min(
                abs(one["capture_ns"] / 1e3 - time_us) for one in self.daemon.results()[-99:]
            )
            first_error_us = first_error_us or error_us
            if error_us < CLOCK_TOLERANCE_US and waited_s < RECOVERY_S:
                self.recoveries.append((waited_s, first_error_us))
                return
        self.fail("no result came with the right time")

    def test_results_flow_again_and_no_frame_waits(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        picture = Path(folder.name) / "blank.pgm"
        picture.write_bytes(b"P5 64 64 255\n" + bytes(64 * 64))
        camera = f"cameras: [{{name: front, source: {picture}, loop: true}}]\n"
        self.daemon = Daemon(self, camera + "networktables: {server: 127.0.0.1}")
        self.recoveries: list[tuple[float, float]] = []
        eventually(lambda: len(self.daemon.results()) > 30)
        self.assertIn("refused", self.daemon.output("networktables")["problem"])

        server = Server(self)
        self.expect_results(server)
        server.process.send_signal(signal.SIGSTOP)
        time.sleep(5)
        self.assertIn("no answer", self.daemon.output("networktables")["problem"])
        server.process.send_signal(signal.SIGCONT)
        self.expect_results(server)
        for _ in range(RESTARTS):
            server.kill()
            server = Server(self)
            self.expect_results(server)

        times_ms = [result["capture_ns"] / 1e6 for result in self.daemon.results()]
        gap_ms = max(later - earlier for earlier, later in itertools.pairwise(times_ms))
        (camera_status,) = self.daemon.get("/api/status")["cameras"]
        waits_s, errors_us = zip(*self.recoveries, strict=True)
        print(f"slowest recovery {max(waits_s):.2f} s; worst first stamp {max(errors_us):.0f} us")
        print(f"longest gap {gap_ms:.1f} ms; latency in ms {camera_status['latency_ms']}")
        self.assertLess(gap_ms, 1000, "a frame waited as long as the link waits for a server")


if __name__ == "__main__":
    enter_private_network()
    serve() if sys.argv[1:] == ["serve"] else unittest.main()
