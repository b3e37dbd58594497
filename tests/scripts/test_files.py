"""No command destroys a file that it did not write, or leaves one of its own half written."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from io import BytesIO
from itertools import count
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from igroteka.hdl.errors import BadInput, Failure
from igroteka.hdl.load import load
from igroteka.hdl.machines import Knight
from igroteka.hdl.writing import OutputFile
from igroteka.scripts.cli import igroteka as commands
from igroteka.sim import Bench
from igroteka.sim.waves import waveform
from igroteka.sim.waves.trace import Changes
from igroteka.sim.waves.waveform import Trace, VcdFile
from tests.support import ROOT, changes, igroteka

posix = pytest.mark.skipif(os.name == "nt", reason="needs links, devices and signals")

MACHINE = """
from amaranth import Module
from igroteka.hdl.panel import Button, Machine, Number, Panel
from helper import VALUE

class M(Machine):
    def declare(self):
        return Panel(title="T", rules="R", controls={"go": Button("g", "go")}, indicators={"n": Number(9)},
                     picture="{n}")

    def elaborate(self, platform):
        from late_helper import MORE
        m = Module()
        m.d.comb += self.n.eq(VALUE + MORE)
        return m
"""


def run(call):
    commands.main(call.split(), standalone_mode=False)


def snapshot(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@contextmanager
def full_disk(room):
    """No file can grow past `room` bytes."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def write_machine(folder, value):
    folder.mkdir(exist_ok=True)
    (folder / "m.py").write_text(MACHINE)
    (folder / "helper.py").write_text(f"VALUE = {value}")
    (folder / "late_helper.py").write_text("MORE = 1")
    return f"{folder / 'm.py'}:M"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@posix
@pytest.mark.parametrize(
    ("machine", "source"),
    [
        ("x.relay", "x.relay"),
        ("ghosts --set maze=maze.txt", "maze.txt"),
        ("game.toml", "game.toml"),
        ("heaps --set game=game.toml", "game.toml"),
        ("m.py:M", "m.py"),
        ("m.py:M", "helper.py"),
        ("m.py:M", "late_helper.py"),
    ],
)
def test_an_input_is_refused_as_an_output_under_any_name(tmp_path, machine, source):
    write_machine(tmp_path, 1)
    shutil.copy(ROOT / "hdl/machines/door/door.relay", "x.relay")
    shutil.copy(ROOT / "hdl/machines/ghosts/maze.txt", "maze.txt")
    shutil.copy(ROOT / "examples/heaps/one_heap.toml", "game.toml")
    Path("soft.svg").symlink_to(source)
    Path("hard.v").hardlink_to(source)
    before = snapshot(".")
    play = f"play {machine} --keys r"
    for call in [f"{play} --vcd {source}", f"{play} --diagram soft.svg", f"export {machine} hard.v"]:
        with pytest.raises(BadInput, match="is an input"):
            run(call)
    with pytest.raises(BadInput, match="is an input"):
        Bench(Knight(), vcd=tmp_path / source)
    assert snapshot(".") == before


@pytest.mark.parametrize(
    ("call", "name"),
    [("export knight", "k.v"), ("play knight --keys d2 --vcd", "k.vcd"), ("play knight --keys d2 --diagram", "k.svg")],
)
def test_only_our_own_unedited_output_is_replaced(call, name, capsys, caplog):
    Path(name).write_bytes(b"notes")
    run(f"{call} {name}")
    assert f"{name}.bak" in capsys.readouterr().out + caplog.text
    ours = Path(name).read_bytes()
    layouts = {file: content for file, content in snapshot(".").items() if file.endswith((".gtkw", ".sucl"))}
    run(f"{call} {name}")
    assert snapshot(".") == {name: ours, f"{name}.bak": b"notes", **layouts}
    Path(name).write_bytes(ours + b"\n")
    run(f"{call} {name}")
    assert snapshot(".") == {name: ours, f"{name}.bak": b"notes", f"{name}.bak1": ours + b"\n", **layouts}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--vcd k.fst", "vcd2fst"),
        ("--vcd k.vcd.gz", "gzip"),
        ("--vcd new.svg --diagram new.svg", "--diagram"),
        ("--diagram new.svg --vcd no/folder.vcd", "cannot write"),
        ("--diagram no/folder.svg --vcd old.vcd", "cannot write"),
        ("--diagram new.svg --vcd old.vcd --engine gate", "no engine"),
        ("--vcd old.vcd --port auto", "real board"),
    ],
)
def test_a_wrong_call_changes_nothing(options, message):
    Path("old.vcd").write_bytes(b"notes")
    with pytest.raises(BadInput, match=message):
        run(f"play knight --keys d2 {options}")
    assert snapshot(".") == {"old.vcd": b"notes"}


@posix
def test_links_and_modes_are_kept():
    OutputFile(Path("real.svg")).write_text("<svg>\n</svg>")
    Path("real.svg").chmod(0o640)
    Path("ours.svg").symlink_to("real.svg")
    OutputFile(Path("ours.svg")).write_text("<svg>\n<g/></svg>")
    assert [child.tag for child in ElementTree.parse("real.svg").getroot()] == ["g"]
    assert Path("ours.svg").is_symlink() and Path("real.svg").stat().st_mode & 0o777 == 0o640

    Path("notes").write_bytes(b"notes")
    Path("theirs.svg").symlink_to("notes")
    OutputFile(Path("theirs.svg")).write_text("<svg/>")
    assert Path("theirs.svg.bak").readlink().read_bytes() == b"notes"


@posix
def test_a_pipe_is_written_to():
    assert "$enddefinitions" in igroteka("play", "knight", "--keys", "d2", "--vcd", "/dev/stdout").stdout


@pytest.mark.parametrize("is_ours", [False, True])
def test_a_full_disk_leaves_the_old_page(is_ours):
    page = Path("k.html")
    (OutputFile(page) if is_ours else page).write_text("old")
    before = snapshot(".")
    with pytest.raises(Failure, match="cannot write"), full_disk(1000):
        OutputFile(page).write_text("new" * 1000)
    assert snapshot(".") == before


@pytest.mark.parametrize("room", [100, 6000])
def test_a_full_disk_leaves_the_old_waveform(room):
    Bench(Knight(), vcd="k.vcd").close()
    before = snapshot(".")
    with pytest.raises(Failure, match="cannot write"), full_disk(room), Bench(Knight(), vcd="k.vcd") as bench:
        bench.type("d2 e3 f4 r" * 9)
    assert snapshot(".") == before


def test_ctrl_c_waits_until_a_file_is_in_place():
    class Interrupting(BytesIO):
        def read(self, size):
            signal.raise_signal(signal.SIGINT)
            return super().read(size)

    with pytest.raises(KeyboardInterrupt), default_ctrl_c():
        OutputFile(Path("k.v")).write(Interrupting(b"whole"))
    assert snapshot(".") == {"k.v": b"whole"}


@contextmanager
def default_ctrl_c():
    """The tests may have been started with it ignored."""
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


@contextmanager
def ctrl_c_at_line(number):
    lines = count()

    def trace(frame, event, _):
        is_ours = frame.f_globals["__name__"] in ("vcd.writer", waveform.__name__)
        if event == "line" and is_ours and next(lines) == number:
            signal.raise_signal(signal.SIGINT)
        return trace

    tracer = sys.gettrace()
    sys.settrace(trace)
    try:
        with default_ctrl_c():
            yield
    finally:
        sys.settrace(tracer)


def test_a_waveform_is_whole_wherever_ctrl_c_falls(monkeypatch):
    monkeypatch.setattr(waveform, "BATCH_CHARACTERS", 10)
    expected = [(10 * value, value) for value in range(4)]
    for line in count():
        recording = VcdFile(Path("k.vcd"))
        recording.start([Trace(("inside",), "n", 4, 0)])
        try:
            with ctrl_c_at_line(line):
                for ns, value in expected:
                    recording.record([Changes(0, np.array([ns]), [value])])
        except KeyboardInterrupt:
            recording.close(0)  # The engine's clock is behind.
            found = changes("k.vcd", "igroteka.inside.n")
            assert found and found == expected[: len(found)]
        else:
            recording.close(40)
            break
    assert line > 50 and snapshot(".").keys() == {"k.vcd", "k.gtkw", "k.sucl"}


def test_a_bench_that_is_never_closed_still_leaves_its_waveform():
    imports = "from igroteka.hdl.machines import Knight; from igroteka.sim import Bench"
    subprocess.run([sys.executable, "-c", f"{imports}; Bench(Knight(), vcd='k.vcd').type('d2 ')"], check=True)
    assert changes("k.vcd", "igroteka.f6")[-1][1] == 1


def test_each_machine_imports_the_modules_beside_it(tmp_path):
    for value in (3, 5):
        with Bench(load(write_machine(tmp_path / f"folder{value}", value))) as bench:
            assert bench["n"] == value + 1
