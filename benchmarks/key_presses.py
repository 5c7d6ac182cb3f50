"""From a key press to the next tweet on screen, by Chromium's own clock."""

import json
import shutil
import statistics
from collections.abc import Mapping

PRESSES = 15
READING_MS = 500

# Runs in each new document, since a peer may load one for every tweet.
STOPWATCH = """(selector) => {
  const { log } = console; // Potato silences it later.
  const visibleText = () => {
    const tweet = document.querySelector(selector);
    return tweet?.checkVisibility() ? tweet.textContent : "";
  };
  const watch = () => {
    const pressed = JSON.parse(sessionStorage.getItem("pressed"));
    if (!pressed) return;
    if ([pressed.text, ""].includes(visibleText())) return requestAnimationFrame(watch);
    sessionStorage.removeItem("pressed");
    // A task queued from a frame's callback runs once that frame is painted.
    setTimeout(() => log(`shown after ${performance.timeOrigin + performance.now() - pressed.at}`));
  };
  addEventListener("keydown", ({ timeStamp }) => {
    sessionStorage.setItem("pressed", JSON.stringify({ at: performance.timeOrigin + timeStamp, text: visibleText() }));
    requestAnimationFrame(watch);
  }, true);
  requestAnimationFrame(watch);
}"""


def median_milliseconds(address: str, cookies: Mapping[str, str], tweet_selector: str) -> float:
    from playwright.sync_api import sync_playwright

    if not (executable := next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)):
        raise SystemExit("This benchmark needs Chromium on PATH.")
    # Nothing but the server under test can be reached.
    only_here = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with sync_playwright() as playwright:
        context = playwright.chromium.launch(executable_path=executable, args=[only_here]).new_context()
        context.add_cookies([{"name": name, "value": value, "url": address} for name, value in cookies.items()])
        context.add_init_script(f"({STOPWATCH})({json.dumps(tweet_selector)})")
        page = context.new_page()
        page.goto(address)
        page.wait_for_selector(tweet_selector)
        times = []
        for _ in range(PRESSES):
            page.wait_for_timeout(READING_MS)
            with page.expect_console_message(lambda message: message.text.startswith("shown after")) as shown:
                page.keyboard.press("1")
            times.append(float(shown.value.text.split()[-1]))
    return statistics.median(times)
