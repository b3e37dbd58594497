"""The manual's commands and code run, and its links lead somewhere."""

import re
import shlex
import shutil
import signal
import subprocess
import sys

import pytest

from tests.boards.test_flash import stand_in
from tests.command import call
from tests.support import ROOT, Session

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BOARD_PAGE = ROOT / "docs/virtual-board.md"
DESIGNS = ROOT / "examples/designs"


def blocks(page, language):
    return re.findall(rf"^ *```{language}\n(.*?)^ *```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def commands(page):
    for block in blocks(page, "sh"):
        for line in re.split("\n|&&", block):
            yield shlex.split(line, comments=True)


def run_live(arguments, folder):
    with Session(*arguments, command="run", cwd=folder) as session:
        session.expect("Ctrl-C quit")
        session.process.send_signal(signal.SIGINT)
        session.expect(b"\x1b[?1049l")
        assert session.process.wait(60) == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_page(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    if page == BOARD_PAGE:  # Its reader saves these files.
        shutil.copytree(DESIGNS, tmp_path, dirs_exist_ok=True)
    environment = stand_in(tmp_path, "iceprog", "")
    for words in commands(page):
        if words[:2] == ["igroteka", "run"] and "--ms" not in words:
            run_live(words[2:], tmp_path)
        elif words[:1] == ["pytest"] and page == BOARD_PAGE:
            subprocess.run([sys.executable, "-m", *words], cwd=tmp_path, check=True)
        elif words[:1] == ["igroteka"] and "--port" not in words:  # That one is tested against a stand-in board.
            done = call(*words[1:], cwd=tmp_path, env=environment)
            assert done.returncode == 0, (words, done.stderr)
    for code in blocks(page, "python"):
        subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
    for rules in blocks(page, "toml"):
        (tmp_path / "game.toml").write_text(rules)
        assert call("solve", "game.toml", cwd=tmp_path).returncode == 0
    for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text(encoding="utf-8")):
        assert (page.parent / target).exists()


def test_the_tutorial_is_the_example_and_has_30_lines():
    (code,) = blocks(ROOT / "docs/own-machine.md", "python")
    assert code in (ROOT / "examples/traffic_light.py").read_text()
    assert len(code.splitlines()) <= 30


@pytest.mark.parametrize(
    ("name", "language"),
    [("blinky.v", "verilog"), ("blinky.pcf", "pcf"), ("test_blinky.py", "python"), ("glow.py", "python")],
)
def test_the_virtual_boards_listings_are_the_examples(name, language):
    assert (DESIGNS / name).read_text() in blocks(BOARD_PAGE, language)
