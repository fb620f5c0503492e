"""Runs the program that TAGD names, in a scratch copy of the folder data."""

import http.client
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

TAGD = Path(os.environ["TAGD"]).resolve()
DATA = Path(__file__).parent / "data"
PATIENCE_S = 60  # Only ends a test that hangs.


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def eventually(probe):
    """The first true value that the probe gives."""
    deadline = time.monotonic() + PATIENCE_S
    while not (value := probe()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


class Daemon:
    def __init__(self, process, log):
        self.process = process

        def address():
            assert process.poll() is None, log.read_text()
            return re.search(r"http://127\.0\.0\.1:(\d+)\D", log.read_text())

        self.port = int(eventually(address)[1])

    def request(self, path, method="GET", body=None, **headers):
        """The response, with its content as `body`."""
        link = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_S)
        link.request(method, path, body and json.dumps(body), headers)
        response = link.getresponse()
        response.body = response.read()
        link.close()
        return response

    def get(self, path):
        return json.loads(self.request(path).body)

    def status_of(self, kind, name):
        return {part["name"]: part for part in self.get("/api/status")[kind]}[name]


class ReleaseTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        shutil.copytree(DATA, self.folder, dirs_exist_ok=True)
        own = {"CUDA_VISIBLE_DEVICES": "", "STATE_DIRECTORY": str(self.folder / "usual-state")}
        self.options = {"cwd": self.folder, "env": os.environ | own, "stdin": subprocess.DEVNULL}

    def tagd(self, *arguments, status=0):
        """Runs a command to its end, and gives its standard output."""
        done = subprocess.run(
            [TAGD, *arguments], capture_output=True, text=True, timeout=PATIENCE_S, **self.options
        )
        self.assertEqual(done.returncode, status, f"{arguments}\n{done.stdout}{done.stderr}")
        return done.stdout

    def results(self, *arguments):
        return json_lines(self.tagd(*arguments))

    def start(self, *flags):
        """Starts `tagd run`, which must listen on loopback and log at `info` or more."""
        log = self.folder / "log"
        with log.open("w") as file:
            process = subprocess.Popen(
                [TAGD, "run", *flags], stdout=subprocess.DEVNULL, stderr=file, **self.options
            )
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return Daemon(process, log)

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        self.assertIn(old, text)
        (self.folder / name).write_text(text.replace(old, new))

    def assert_includes(self, actual, expected):
        """Of dictionaries: the same values under the expected keys. Others may come."""
        self.assertEqual({key: actual[key] for key in expected if key in actual}, expected)

    def assert_shape(self, actual, sample, path=""):
        """Every key of the sample is there, with the same JSON type. None stands for any."""
        if isinstance(sample, dict):
            for key in sample:
                self.assertIn(key, actual, path)
                self.assert_shape(actual[key], sample[key], f"{path}.{key}")
        elif isinstance(sample, list):
            self.assertIsInstance(actual, list, path)
            for item in actual if sample else []:
                self.assert_shape(item, sample[0], f"{path}[]")
        elif sample is not None:
            numbers = (int, float)
            kinds = numbers if type(sample) in numbers else [type(sample)]
            self.assertIn(type(actual), kinds, path)
