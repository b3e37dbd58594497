import json
import os
import shutil
import signal
import subprocess

import pytest

from igroteka.boards.toolchain.cache import cached
from igroteka.boards.toolchain.output import OutputFolder
from igroteka.hdl.errors import Failure
from tests.command import call
from tests.scripts.test_files import full_disk, snapshot
from tests.support import IGROTEKA, ROOT, assert_refused, built, igroteka

HOPELESS = """
from amaranth import Cat, Module, Signal
from igroteka.hdl.errors import Failure
from igroteka.hdl.panel import Button, Lamp, Machine, Panel

class TooBig(Machine):
    def declare(self):
        return Panel(title="T", rules="R", controls={"go": Button("g", "go")}, indicators={"lamp": Lamp()},
                     picture="{lamp}")

    def elaborate(self, platform):
        m, chain = Module(), Signal(1100)
        m.d.sync += Cat(chain, self.lamp).eq(Cat(self.go, chain))
        return m

class GivesUp(TooBig):
    def elaborate(self, platform):
        raise Failure("no table")

class TooSlow(TooBig):
    def elaborate(self, platform):
        m, state = Module(), Signal(8)
        value = state
        for step in range(45):
            value, before = Signal(8), value
            m.d.comb += value.eq(before[::-1] + state)
        m.d.sync += [state.eq(value ^ self.go), self.lamp.eq(state[0])]
        return m
"""


def test_a_build_writes_its_files_and_a_repeat_comes_from_the_cache(tmp_path):
    out = tmp_path / "моя плата"
    assert call("build", "knight", "--out", out).returncode == 0
    assert "from the cache" in igroteka("build", "knight", "--out", out).stdout
    assert {path.name for path in out.iterdir()} == {"top.bin", "top.v", "top.pcf", "report.json"}
    assert (out / "top.bin").read_bytes() == built("knight").bitstream
    report = json.loads((out / "report.json").read_text())
    assert [report[key] for key in ("board", "logic_cells_available", "clock_mhz", "baud")] == [
        "icestick",
        1280,
        12,
        115200,
    ]
    call("build", "stepper", "--out", out)
    assert (out / "top.bin").read_bytes() == built("stepper").bitstream != built("knight").bitstream


@pytest.mark.parametrize(
    ("machine", "status", "words"),
    [
        ("hopeless.py:TooBig", 1, ["does not fit", "logic cells", "1280"]),
        ("hopeless.py:TooSlow", 1, ["misses timing", "12.00 MHz"]),
        ("hopeless.py:GivesUp", 1, ["no table"]),
    ],
)
def test_a_failure_leaves_no_bitstream(tmp_path, machine, status, words):
    (tmp_path / "hopeless.py").write_text(HOPELESS)
    OutputFolder(tmp_path / "build").publish(built("knight"))
    assert (tmp_path / "build/top.bin").exists()
    assert_refused(igroteka("build", machine, cwd=tmp_path), status, *words)
    assert not list((tmp_path / "build").iterdir())


def test_a_wrong_call_leaves_the_last_build(tmp_path):
    OutputFolder(tmp_path / "build").publish(built("knight"))
    shutil.copy(ROOT / "hdl/machines/ghosts/maze.txt", tmp_path / "build/wiring.md")
    before = snapshot(tmp_path)
    for words in [
        "knigt",
        "knight --board icestik",
        "knight --wiring drect",
        "knight --lamp-test",
        "knight --set no=1",
        "knight --out build/top.bin/under",
        "ghosts --set maze=build/wiring.md",
    ]:
        assert_refused(igroteka("build", *words.split(), cwd=tmp_path), 2)
        assert snapshot(tmp_path) == before, words


def test_an_edited_report_is_kept(tmp_path):
    folder, report = OutputFolder(tmp_path), tmp_path / "report.json"
    folder.publish(built("knight"))
    edited = report.read_text().replace("icestick", "my icestick")
    report.write_text(edited)
    folder.publish(built("knight"))
    assert snapshot(tmp_path).keys() == {"report.json", "report.json.bak", *built("knight").files}
    assert (tmp_path / "report.json.bak").read_text() == edited


def test_a_full_disk_leaves_no_part_of_a_build(tmp_path):
    build = built("knight")
    with pytest.raises(Failure, match="cannot write"), full_disk(len(build.bitstream)):
        OutputFolder(tmp_path).publish(build)
    assert not snapshot(tmp_path)


def test_a_users_files_in_the_folder_survive(tmp_path):
    mine = {name: f"my {name}" for name in ["top.v", "top.v.bak", "top.bin", "report.json", "notes.txt"]}
    for name, text in mine.items():
        (tmp_path / name).write_text(text)
    assert "top.v.bak1" in call("build", "knight", "--out", tmp_path).stdout
    (tmp_path / "top.pcf").write_text("my edit")
    call("build", "knight", "--out", tmp_path)
    contents = {path.read_bytes() for path in tmp_path.iterdir()}
    assert contents >= {text.encode() for text in [*mine.values(), "my edit"]}


def test_a_damaged_cache_entry_is_never_served(tmp_path, monkeypatch):
    monkeypatch.setenv("IGROTEKA_CACHE", str(tmp_path))
    files = {"top.bin": b"bits" * 9, "top.v": b"text"}
    cached("other", lambda: {"top.bin": b"another design"})
    cached("key", lambda: files)
    assert cached("key", dict) == files
    good = (tmp_path / "key.zip").read_bytes()
    flipped = [good[:place] + bytes([byte ^ 0x55]) + good[place + 1 :] for place, byte in enumerate(good)]
    for damaged in [b"", good[:50], (tmp_path / "other.zip").read_bytes(), *flipped]:
        (tmp_path / "key.zip").write_bytes(damaged)
        assert cached("key", lambda: files) == files


def start_build(machine, folder):
    environment = {**os.environ, "IGROTEKA_CACHE": str(folder / "cache"), "TMPDIR": str(folder)}
    command = [*IGROTEKA, "build", machine]
    return subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True, start_new_session=True
    )


@pytest.mark.parametrize("number", ["SIGTERM", "SIGKILL"])
def test_an_interrupted_build_leaves_no_bitstream_and_spoils_no_cache(tmp_path, number):
    OutputFolder(tmp_path / "build").publish(built("knight"))
    with start_build("coin", tmp_path) as process:
        next(line for line in process.stdout if "Placing" in line)
        os.killpg(process.pid, getattr(signal, number))
    assert not list((tmp_path / "build").iterdir())
    assert number == "SIGKILL" or not list(tmp_path.glob("igroteka-*"))
    with start_build("coin", tmp_path) as process:
        process.communicate()
    assert (tmp_path / "build/top.bin").read_bytes() == built("coin").bitstream


def test_builds_at_once_leave_one_whole_result(tmp_path):
    for process in [start_build(name, tmp_path) for name in ("coin", "door", "coin")]:
        with process:
            process.communicate()
        assert process.returncode == 0
    report = json.loads((tmp_path / "build/report.json").read_text())
    by_size = {built(name).report["logic_cells"]: built(name) for name in ("coin", "door")}
    winner = by_size[report["logic_cells"]]
    assert {path.name: path.read_bytes() for path in (tmp_path / "build").glob("top.*")} == winner.files
