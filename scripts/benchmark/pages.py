"""How smoothly a page's schematic moves. It needs Chromium, and Playwright from the `test` extra."""

import shutil
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

from ...boards.toolchain.tools import scratch_folder
from ...hdl.errors import Failure
from ...hdl.relays import RelayCircuit
from ..web import to_html
from .measure import Rows
from .relays import ladder

SECONDS = 5
LATE_MS = 25  # A frame and a half, at 60 a second.
# It works a button in every 100 ms, and notes each frame's time and whether the sheet has changed in it.
WATCH = """async (seconds) => {
    const frames = [];
    let hasChanged = false;
    const observer = new MutationObserver(() => (hasChanged = true));
    observer.observe(document.querySelector(".schematic"), { attributes: true, subtree: true });
    let presses = 0;
    const press = () => document.body.dispatchEvent(
        new KeyboardEvent("keydown", { key: String(1 + (presses++ % 8)), bubbles: true }));
    const timer = setInterval(press, 100);
    while (!frames.length || frames.at(-1)[0] - frames[0][0] < 1000 * seconds) {
        frames.push([await new Promise(requestAnimationFrame), hasChanged]);
        hasChanged = false;
    }
    clearInterval(timer);
    observer.disconnect();
    return frames;
}"""


def pages() -> Rows:
    """Frames in Chromium, with the whole live schematic in view and its buttons worked"""
    if not (find_spec("playwright") and shutil.which("chromium")):
        raise Failure("this benchmark needs chromium and playwright")
    yield "circuit", "frames a second", "with a change", "late", "script and layout (ms a frame)"
    for size in 30, 100:
        with scratch_folder({"ladder.relay": ladder(size)}) as folder:
            file = folder / "ladder.html"
            file.write_text(to_html(RelayCircuit(folder / "ladder.relay")), encoding="utf-8")
            yield f"a ladder of {size} relays", *_measure(file)


def _measure(file: Path) -> Iterator[str]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 1050})
        page.goto(file.as_uri())
        page.locator(".time:not(:empty)").wait_for()
        page.locator(".viewport").evaluate("(frame) => frame.scrollIntoView()")
        page.evaluate(WATCH, 1)  # To warm up.

        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        frames = page.evaluate(WATCH, SECONDS)
        metrics = {metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]}
        browser.close()

    gaps = [later - earlier for earlier, later in pairwise(time for time, _ in frames)]
    yield f"{1000 * len(gaps) / sum(gaps):.1f}"
    yield f"{sum(has_changed for _, has_changed in frames) / len(frames):.0%}"
    yield f"{sum(gap > LATE_MS for gap in gaps) / len(gaps):.0%}"
    yield f"{1000 * metrics['TaskDuration'] / len(frames):.1f}"
