"""How fast the review page opens and seeks in Chromium, and how much memory tagd takes for it.

    build/make_match /tmp/match 180 120 10
    build-peers/bin/python tools/benchmark/review.py build/tagd /tmp/match

That is three minutes of four cameras, each with 120 results and 10 pictures a second.
"""

import argparse
import os
import random
import re
import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from selenium import webdriver

SEEKS = 50

IS_OPEN = """const images = [...document.querySelectorAll(".view img")];
return images.length > 0 && images.every((image) => image.naturalWidth > 0);"""

IS_READ = "return document.querySelector('#progress').hidden"

# Presses the timeline at a share of its width. It gives the milliseconds until the browser paints
# the new frame, whose pictures have been decoded by then.
SEEK = """const [share, done] = arguments;
const timeline = document.querySelector("#timeline");
const box = timeline.getBoundingClientRect();
const startMs = performance.now();
const watch = new MutationObserver(() => {
  watch.disconnect();
  requestAnimationFrame(() => setTimeout(() => done(performance.now() - startMs)));
});
watch.observe(document.querySelector(".overlay"), { attributes: true });
timeline.setPointerCapture = () => {};
const clientX = box.left + 96 + share * (box.width - 110);
timeline.dispatchEvent(new PointerEvent("pointerdown", { clientX }));"""


def start_browser() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.binary_location = "/usr/bin/chromium"
    for argument in (
        "--headless",
        "--no-sandbox",
        "--disable-dev-shm-usage",
        "--window-size=1440,900",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ):
        options.add_argument(argument)
    return webdriver.Chrome(options, webdriver.ChromeService("/usr/bin/chromedriver"))


def evict_from_cache(folder: Path) -> None:
    for path in folder.glob("*.mcap"):
        with path.open("rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def wait_for(condition: Callable[[], object]) -> None:
    while not condition():
        time.sleep(0.02)


def seek_times(browser: webdriver.Chrome, shares: random.Random) -> str:
    times_ms = [browser.execute_async_script(SEEK, shares.random()) for _ in range(SEEKS)]
    return f"median {statistics.median(times_ms):.0f} ms, longest {max(times_ms):.0f} ms"


def measure(browser: webdriver.Chrome, tagd: Path, folder: Path) -> None:
    start_s = time.monotonic()
    command = [str(tagd), "review", str(folder), "--listen=127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr
            browser.get(re.findall(r"http://[\d.:]+/", process.stderr.readline())[0])
            wait_for(lambda: browser.execute_script(IS_OPEN))
            print(f"from the command to all pictures: {time.monotonic() - start_s:.2f} s")
            shares = random.Random(1)
            print(f"the first {SEEKS} seeks: {seek_times(browser, shares)}")
            wait_for(lambda: browser.execute_script(IS_READ))
            print(f"from the command to the last mark: at most {time.monotonic() - start_s:.1f} s")
            print(f"{SEEKS} more seeks: {seek_times(browser, shares)}")
            status = Path(f"/proc/{process.pid}/status").read_text()
            peak_kb = int(re.findall(r"VmHWM:\s*(\d+)", status)[0])
            heap_bytes = browser.execute_script("return performance.memory.totalJSHeapSize")
            print(f"tagd's peak memory: {peak_kb * 1024 / 1e6:.0f} MB")
            print(f"the page's heap: {heap_bytes / 1e6:.0f} MB")
        finally:
            process.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description="Measures the review page.")
    parser.add_argument("tagd", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cold", action="store_true", help="with the files not in memory")
    arguments = parser.parse_args()
    browser = start_browser()
    try:
        browser.get("about:blank")
        if arguments.cold:
            evict_from_cache(arguments.folder)
        measure(browser, arguments.tagd, arguments.folder)
    finally:
        browser.quit()


if __name__ == "__main__":
    main()
