"""What the tests of review and export share: a made match, and the program."""

import atexit
import functools
import http.client
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
import urllib.parse
from pathlib import Path

from harness import DATA, PATIENCE_S, TAGD, eventually

RELEASE_RECORDING = DATA / "recording.mcap"
ODD_EVENT = '=1+1,"<b>x</b>"'
ODD_CAMERA = "@<img src=x onerror=alert(1)>"

# As make_match.cc has them. The first frame is at position 0, and at 1:00 on the robot's clock.
MOVED_TAG_S, OUTAGE_S, WRONG_TAG_S, DOUBT_S, BLIND_S, LONE_TAG_S = 2, 4, 6, 8, 10, 11.3
RESULTS_PER_S, PICTURES_PER_S = 20, 2
FRAMES = (12 * 4 - 1) * RESULTS_PER_S


@functools.cache
def made_match():
    """A recording of 12 s, with its settings beside it."""
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    rates = [str(RESULTS_PER_S), str(PICTURES_PER_S)]
    command = [os.environ["MAKE_MATCH"], folder, "12", *rates, ODD_EVENT, ODD_CAMERA]
    subprocess.run(command, check=True)
    return folder / "tagd-00000001.mcap"


class Server:
    def __init__(self, process, log):
        def address():
            assert process.poll() is None, log.read_text()
            return re.search(r"is at http://127\.0\.0\.1:(\d+)/", log.read_text())

        self.process = process
        self.port = int(eventually(address)[1])
        self.query = {}

    def request(self, path, **headers):
        """The status and the content."""
        link = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_S)
        link.request("GET", path, headers=headers)
        response = link.getresponse()
        answer = response.status, response.read()
        link.close()
        return answer

    def ask_for(self, route, **values):
        return self.request(f"/api/review/{route}?{urllib.parse.urlencode(self.query | values)}")

    def ask(self, route, **values):
        status, body = self.ask_for(route, **values)
        assert status == 200, body
        return json.loads(body)

    def summary_when(self, condition=lambda summary: summary["progress"] == 1):
        return eventually(lambda: condition(summary := self.ask("summary")) and summary)

    def plots(self):
        """Of all, once that has been read."""
        return self.ask("plots", to_us=self.summary_when()["length_us"], columns=500)

    def reasons_at(self, mark):
        moment = self.ask("moment", position_us=mark["position_us"], camera=mark["camera"])
        return " ".join(reason["text"] for reason in moment["reasons"])


class ReviewTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        own = {"CUDA_VISIBLE_DEVICES": "", "STATE_DIRECTORY": str(self.folder / "state")}
        self.options = {"cwd": self.folder, "env": os.environ | own, "stdin": subprocess.DEVNULL}

    def tagd(self, *arguments, status=0):
        """Runs a command to its end, and gives its log."""
        done = subprocess.run(
            [TAGD, *arguments], capture_output=True, text=True, timeout=PATIENCE_S, **self.options
        )
        self.assertEqual(done.returncode, status, f"{arguments}\n{done.stderr}")
        return done.stderr

    def serve(self, *arguments):
        log = self.folder / "log"
        with log.open("w") as file:
            command = [TAGD, *arguments, "--listen=127.0.0.1:0"]
            process = subprocess.Popen(
                command, stdout=subprocess.DEVNULL, stderr=file, **self.options
            )
        self.addCleanup(lambda: self.assertEqual(process.wait(PATIENCE_S), 0, log.read_text()))
        self.addCleanup(process.terminate)
        return Server(process, log)

    def write(self, name, content):
        (self.folder / name).write_bytes(content)
        return self.folder / name
