"""What the front end makes of Amaranth besides its logic: ports, names, messages, cells and added files."""

import re

import pytest
from amaranth import Cat, ClockSignal, Const, Instance, Module, Signal, signed
from amaranth.hdl import Assert, Format, IOBufferInstance, IOPort, Print
from amaranth.lib import data, enum
from amaranth.lib.memory import Memory

from igroteka.boards.catalogue import find_board
from igroteka.boards.export import to_verilog
from igroteka.boards.toolchain.build import Design
from igroteka.hdl.errors import BadInput
from igroteka.hdl.panel import Button, Lamp, Machine, Panel
from igroteka.hdl.sources import SourcePlatform
from igroteka.scripts.web.export import to_html
from igroteka.sim import Bench
from igroteka.sim.compiler.chip import Chip
from igroteka.sim.compiler.source import read_amaranth
from igroteka.sim.proof import Outcome, prove

from .oracle import compare, module_with_clock


def compiled(m, clock, **ports):
    design = read_amaranth(m, {"clock": clock, **ports}, {"clock": 1000})
    return design, Chip(design.netlist)


def test_inputs_start_at_their_inits_and_any_value_is_an_output():
    m, clock = module_with_clock()
    given = Signal(signed(4), init=-3)
    doubled = Signal(8)
    m.d.comb += doubled.eq(given * 2)
    design, chip = compiled(m, clock, given=given, low=doubled[:4], five=Const(5))
    assert (chip.inputs, chip.get("low"), chip.get("five")) == (["given"], 10, 5)
    assert design.signals["given",].signed and not design.signals["doubled",].signed


def test_enums_and_states_have_their_names():
    class Colour(enum.Enum, shape=2):
        RED = 3
        DARK_BLUE = 1

    m, clock = module_with_clock()
    m.submodules.inner = inner = Module()
    pixel = Signal(data.StructLayout({"lit": 1, "colour": Colour}))
    with inner.FSM(name="walk"):
        with inner.State("LEFT FOOT"):
            inner.d.sync += pixel.colour.eq(Colour.RED)
            inner.next = "RIGHT"
        with inner.State("RIGHT"):
            inner.next = "LEFT FOOT"
    design, _ = compiled(m, clock, lit=pixel.lit)
    assert design.signals["inner", "walk_state"].words == {0: "left foot", 1: "right"}
    assert design.signals["inner", "pixel.colour"].words == {3: "red", 1: "dark_blue"}


def test_names_may_have_blanks():
    m, clock = module_with_clock()
    m.submodules["left half"] = half = Module()
    half.submodules["a table"] = table = Memory(shape=4, depth=2, init=[5, 9])
    row, chosen = table.read_port(domain="comb"), Signal(name="which row")
    half.d.comb += row.addr.eq(chosen)
    design, chip = compiled(m, clock, **{"row 1": chosen, "the word": row.data})
    chip.set("row 1", 1)
    assert chip.get("the word") == 9
    assert design.signals["left half", "which row"].node is design.netlist.inputs["row 1"]


def spoken(design, chip, cycles):
    lines, counts = [], dict.fromkeys(design.messages, 0)
    for _ in range(cycles):
        chip.run(1)
        for message in design.messages:
            if counts[message] != chip.get(message.count):
                counts[message] = chip.get(message.count)
                lines.append((message.kind, message.text(chip.get)))
    return lines


@pytest.mark.parametrize("spec", ["", "5", "<5", "+05d", "*>9x", "#010b", "_b", "#X", " o", "0=+7"])
def test_print_formats_as_python_does(spec):
    m, clock = module_with_clock()
    count = Signal(signed(70), init=-90)
    m.d.sync += count.eq(count + 45)
    with m.If(count != 0):
        m.d.sync += Print(Format(f'{{{{"é"}}}}  {{:{spec}}} {{:c}}{{:>4s}}', count, Const(ord("я")), Const(0x6B6F, 24)))
    expected = [("print", f'{{"é"}}  {number:{spec}} я  ok\n') for number in (-90, -45, 45)]
    assert spoken(*compiled(m, clock), 4) == expected


def test_an_unclocked_print_speaks_at_each_change_and_an_assertion_when_it_fails():
    m, clock = module_with_clock()
    count = Signal(4)
    m.d.sync += [count.eq(count + 1), Assert(count != 4, Format("at {}", count))]
    m.d.comb += Print(count[1:], end="")
    design, chip = compiled(m, clock)
    assert spoken(design, chip, 6) == [
        ("print", "0"),
        ("print", "1"),
        ("print", "2"),
        ("assert", "at 4"),
        ("print", "3"),
    ]
    assert all(__file__ in message.place for message in design.messages)


def test_a_buffer_on_a_pin_can_float():
    m, clock = module_with_clock()
    pin, drive, seen = IOPort(2, name="pin"), Signal(), Signal(2)
    m.submodules.pads = pads = Module()
    pads.submodules += IOBufferInstance(pin, i=seen, o=Const(1, 2), oe=drive)
    _, chip = compiled(m, clock, pin=pin, drive=drive, seen=seen)
    chip.set("pin", 2)
    assert (chip.get("pin$enable"), chip.get("seen")) == (0, 2)
    chip.set("drive", 1)
    assert (chip.get("pin$enable"), chip.get("seen"), chip.get("pin")) == (3, 1, 1)


def test_a_cell_may_read_its_own_output():
    m, clock = module_with_clock()
    state = Signal()
    m.submodules += Instance("SB_DFF", i_C=clock, i_D=~state, o_Q=state)
    _, chip = compiled(m, clock, state=state)
    assert chip.run(3).tolist() == [[0, 0, 1], [1, 0, 0], [2, 0, 1]]


def test_a_loop_of_words():
    def build():
        m, clock = module_with_clock()
        given, carry, spread = Signal(8), Signal(8), Signal(3)
        m.d.comb += carry.eq(Cat(given[0], given[1:] ^ carry[:-1]))
        with m.If(given[7]):
            m.d.comb += [spread[2].eq(spread[1]), spread[1].eq(~spread[0]), spread[0].eq(carry[5])]
        return m, clock, [given], [carry, spread], [(cycle, 0, cycle) for cycle in range(256)]

    compare(build, 256)


def test_deep_logic():
    m, clock = module_with_clock()
    given = value = Signal(16)
    for _ in range(3000):
        value = (value + given)[:16]
    _, chip = compiled(m, clock, given=given, total=value)
    chip.set("given", 7)
    assert chip.get("total") == 3001 * 7


@pytest.mark.parametrize(
    ("add", "message"),
    [
        (lambda m, x: m.d.comb.__iadd__(x.eq(x + 1)), r"combinational loop \(through .*amaranth\.py:\d+"),
        (lambda m, x: m.d.comb.__iadd__(x.eq(Cat(x[1:], x[0]))), r"combinational loop \(through .*amaranth\.py:\d+"),
        (lambda m, x: m.submodules.__iadd__(Instance("odd", o_y=x)), r"amaranth\.py:\d+: cannot emulate odd"),
        (lambda m, x: m.d.sync.__iadd__(x.eq(Signal(70_000))), "too large"),
        (lambda m, x: m.d.sync.__iadd__(x.eq(x.replicate(200) // ~x.replicate(200))), "division of 600 bits"),
    ],
)
def test_it_is_refused(add, message):
    m, clock = module_with_clock()
    add(m, x := Signal(3))
    with pytest.raises(BadInput, match=message):
        compiled(m, clock, x=x)


CORE = """`include "width.vh"
module core #(parameter LAST = 1) (input clk, step, output full);
    reg [`WIDTH-1:0] count = 0;
    always @(posedge clk) if (step && !full) count <= count + 1;
    assign full = count == LAST;
endmodule"""


class WithCore(Machine):
    """Its lamp lights at the third press."""

    core = CORE

    def declare(self):
        controls = {"go": Button("g", "go")}
        return Panel(title="Core", rules="None.", controls=controls, indicators={"lamp": Lamp()}, picture="{lamp}")

    def elaborate(self, platform):
        platform.add_file("rtl/core.v", self.core)
        platform.add_file("rtl/width.vh", b"`define WIDTH 3\n")
        m = Module()
        m.submodules.core = Instance("core", p_LAST=3, i_clk=ClockSignal(), i_step=self.go, o_full=self.lamp)
        return m

    def claims(self, proof):
        proof.claim("the lamp stays lit", self.lamp, when=proof.past(self.lamp))
        proof.claim("the lamp stays dark", ~self.lamp)


@pytest.mark.parametrize("engine", ["rtl", "gates"])
def test_a_machine_with_its_own_verilog_plays(engine):
    with Bench(WithCore(), engine=engine) as bench:
        lit = []
        for _ in range(4):
            bench.type("g")
            lit.append(bench["lamp"])
    assert lit == [0, 0, 1, 1]


def test_a_machine_with_its_own_verilog_is_proved(tmp_path):
    verdicts = prove(WithCore(), tmp_path, seconds=60).verdicts
    assert [verdict.outcome == Outcome.PROVED for verdict in verdicts] == [True, False]


def test_a_machine_with_its_own_verilog_is_built_and_exported():
    build = Design(WithCore(), find_board("icestick")).build()
    assert build.report["logic_cells"] > 0
    for verilog in (build.files["top.v"].decode(), to_verilog(WithCore())):
        assert re.search(r"count == .*3'h3;", verilog)


def test_a_page_follows_a_change_in_its_machines_verilog():
    changed = WithCore()
    changed.core = CORE.replace("count == LAST", "count == LAST - 1")
    assert to_html(changed) != to_html(WithCore())


def test_an_error_in_a_machines_verilog_has_its_line():
    machine = WithCore()
    machine.core = CORE.replace("assign", "assing")
    with pytest.raises(BadInput, match=r"rtl/core\.v:5: syntax error"):
        Bench(machine).type("g")


@pytest.mark.parametrize("name", ["../core.v", "/core.v", "a; b.v", ""])
def test_an_added_file_stays_in_its_folder(name):
    with pytest.raises(BadInput, match="plain, relative name"):
        SourcePlatform().add_file(name, "")
