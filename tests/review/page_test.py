"""Drives the review page in headless Chromium, as somebody who asks why the pose jumped."""

import unittest

import browser_test as chromium
from browser_test import element, setUpModule, text_of, texts_of, wait_for  # noqa: F401
from reviewing import ODD_CAMERA, ODD_EVENT, ReviewTest, made_match
from selenium.webdriver import ActionChains, Keys


def press(*keys):
    ActionChains(chromium.browser).send_keys(*keys).perform()


def wait_for_time(text):
    wait_for(lambda: element("#time").get_property("value") == text)


class PageTest(ReviewTest):
    def test_a_click_leads_to_a_jump_and_its_cause(self):
        browser = chromium.browser
        browser.get(f"http://127.0.0.1:{self.serve('review', made_match()).port}/")
        wait_for_time("1:00.000")
        wait_for(lambda: "no robot pose" in text_of("#marks"))
        wait_for(lambda: f"{ODD_EVENT} · Qualification 12" in text_of("#mode"))
        self.assertEqual(texts_of(".view h2"), [ODD_CAMERA, "left", "rear", "right"])
        widths = "return [...document.querySelectorAll('.view img')].map((i) => i.naturalWidth)"
        wait_for(lambda: browser.execute_script(widths) == [1280] * 4)
        wait_for(lambda: len(texts_of("#timeline .plot:not(.sketch)")) == 3 * 4)
        wait_for(lambda: texts_of("#map polyline.recorded"))

        element("#timeline .mark.jump").click()
        wait_for(lambda: "The pose jumped by" in text_of("#reasons"))
        press("g", "1:02.5", Keys.ENTER)
        wait_for(lambda: "Tag 11 was dropped" in text_of("#reasons"))
        self.assertEqual(len(texts_of(".outline.dropped")), 1)
        press(Keys.RIGHT, Keys.RIGHT, Keys.LEFT)
        wait_for_time("1:02.512")
        press("n")
        wait_for(lambda: "No frame for" in text_of(".cover"))

        browser.set_window_size(390, 800)
        wait_for(lambda: browser.execute_script("return document.body.scrollWidth <= innerWidth"))
        self.assertEqual(text_of("#alerts"), "")
        self.assertEqual(browser.get_log("browser"), [])


if __name__ == "__main__":
    unittest.main()
