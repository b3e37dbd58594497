"""Our reading of a bitstream, against IceStorm's and against the netlist that was placed."""

import re
import subprocess
from functools import cache
from random import Random

import pytest

from igroteka.boards.bitstream import read_bitstream
from igroteka.boards.catalogue import find_board
from igroteka.boards.toolchain.cache import cached, digest
from igroteka.boards.toolchain.tools import scratch_folder
from igroteka.hdl.errors import BadInput
from igroteka.scripts.benchmark.verilator import VerilatedChip
from igroteka.sim.compiler.chip import Chip
from igroteka.sim.compiler.ice40 import read_cells
from tests.boards.placed import CLOCK_PINS, Layout, random_layout
from tests.support import needs

CYCLES = 2000
ICESTICK = find_board("icestick")


@pytest.fixture
def read(tmp_path):
    def read(content, board=ICESTICK):
        path = tmp_path / ("top.asc" if isinstance(content, str) else "top.bin")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_bitstream(path, board)

    return read


def cells_of(module, kind):
    return [cell for cell in module["cells"].values() if cell["type"] == kind]


def random_levels(layout):
    """Each cycle's inputs, as the bits of a number."""
    chance = Random(0)
    inputs = [pin for pin in layout.pins("input") if pin != CLOCK_PINS[layout.board.name]]
    return inputs, [chance.getrandbits(len(inputs)) for _ in range(CYCLES)]


def our_run(module, layout):
    """Each change of the outputs: its cycle, and their levels as the bits of a number."""
    inputs, levels = random_levels(layout)
    clock = CLOCK_PINS[layout.board.name]
    chip = Chip(read_cells(module, {clock: 12_000_000}).netlist)
    places = {chip.inputs.index(pin): bit for bit, pin in enumerate(inputs)}
    stimulus = [(cycle, port, word >> bit & 1) for cycle, word in enumerate(levels) for port, bit in places.items()]
    word, changes = 0, {}
    for cycle, port, _ in chip.run(CYCLES, stimulus).tolist():
        word ^= 1 << layout.pins("output").index(chip.outputs[port])
        changes[cycle] = word
    return list(changes.items())


def icestorm_run(asc, layout):
    package = layout.board.platform().package.lower()

    def decode():
        command = ["icebox_vlog", "-s", "-l", "-n", "top", "-d", package]
        return {"top.v": subprocess.run(command, input=asc.encode(), check=True, capture_output=True).stdout}

    verilog = cached(digest(["icebox_vlog", package, asc]), decode)["top.v"].decode()
    verilog = re.sub(r"^(reg \w+);", r"\1 = 0;", verilog, flags=re.MULTILINE)  # It leaves a pin's register unset.
    inputs, levels = random_levels(layout)
    inputs, outputs = ([f"pin_{pin}" for pin in pins] for pins in (inputs, layout.pins("output")))
    chip = VerilatedChip(verilog, f"pin_{CLOCK_PINS[layout.board.name]}", inputs, outputs)
    log = chip.run(CYCLES, [(cycle, 0, word) for cycle, word in enumerate(levels)])
    return [(cycle, word) for cycle, _, word in log.tolist()]


@needs("icebox_vlog", "verilator")
@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.sweep) for seed in range(1, 8))])
@pytest.mark.parametrize("board", CLOCK_PINS)
def test_a_random_design_runs_as_icestorm_reads_it(read, board, seed):
    layout = random_layout(board, seed)
    text = read(layout.asc(), layout.board)
    module = read(text.binary, layout.board).module
    assert module == text.module
    assert {pin: port["direction"] for pin, port in module["ports"].items()} == {
        pin: port["direction"] for pin, port in layout.ports.items()
    }
    changes = our_run(module, layout)
    assert len(changes) > CYCLES * 0.9
    assert changes == icestorm_run(layout.asc(), layout)
    assert changes == our_run(layout.module, layout)


def with_bits(asc, tile, bits):
    """Sets or clears the bits at these rows and columns of a tile."""
    lines = asc.splitlines()
    first = lines.index(tile) + 1
    for (row, column), level in bits.items():
        line = lines[first + row]
        lines[first + row] = f"{line[:column]}{level}{line[column + 1 :]}"
    return "\n".join(lines) + "\n"


@cache
def small_layout():
    """A flip-flop in the first cell of tile 5 5, and a buffer in the second."""
    layout = Layout("icestick")
    clock, a, b, c = layout.port("input", pin="21"), *(layout.port("input") for _ in range(3))
    layout.cell("SB_DFF", C=clock, D=layout.lut(0x8888, a, b, bel="X5/Y5/lc0"), Q=layout.port("output"))
    layout.port("output", layout.lut(0xAAAA, c, bel="X5/Y5/lc1"))
    return layout


@needs("icebox_vlog", "verilator")
def test_a_table_cascades_from_before_its_flip_flop(read):
    """Only iCEcube2 makes cascades, so this one is made by hand: the buffer becomes the parity of all its inputs."""
    layout = small_layout()
    rows = {2: "00110011", 3: "11001100"}
    parity = {(row, column): level for row, levels in rows.items() for column, level in enumerate(levels, 36)}
    plain = with_bits(layout.asc(), ".logic_tile 5 5", parity)
    cascaded = with_bits(plain, ".logic_tile 5 5", {(2, 50): 1})
    changes = our_run(read(cascaded).module, layout)
    assert changes == icestorm_run(cascaded, layout)
    assert changes != our_run(read(plain).module, layout)


def assert_same_cell(module, layout, kind):
    """The one cell of this kind has the parameters that it was built with, and its ports reach the same pins."""
    (built,), (found,) = cells_of(layout.module, kind), cells_of(module, kind)
    assert {name: found["parameters"].get(name) for name in built["parameters"]} == built["parameters"]
    for port, nets in built["connections"].items():
        for bit, net in enumerate(nets):
            assert pins_on(module, found["connections"][port][bit]) == pins_on(layout.module, net), (port, bit)


def pins_on(module, net):
    """The pins that a net is joined to through buffers. In these designs every table is one that nextpnr adds."""
    ends = ["PACKAGE_PIN", "D_IN_0", "D_OUT_0", "USER_SIGNAL_TO_GLOBAL_BUFFER", "GLOBAL_BUFFER_OUTPUT"]
    ends += ["I0", "I1", "I2", "I3", "O"]
    buffers = [cell["connections"] for kind in ("SB_IO", "SB_GB", "SB_LUT4") for cell in cells_of(module, kind)]
    groups = [{ports[end][0] for end in ends if end in ports} - {"0", "1"} for ports in buffers]
    nets = {net}
    while touching := [group for group in groups if group & nets and group - nets]:
        nets = nets.union(*touching)
    return {pin for pin, port in module["ports"].items() if port["bits"][0] in nets}


@pytest.mark.parametrize(
    "board, kind, pad",
    [
        ("icestick", "SB_PLL40_CORE", None),
        ("icestick", "SB_PLL40_2_PAD", "49"),
        ("hx8k-breakout", "SB_PLL40_2F_CORE", None),
        ("icebreaker", "SB_PLL40_PAD", "35"),
        ("icebreaker", "SB_PLL40_2F_PAD", "35"),
    ],
)
def test_a_pll_comes_back_as_it_was_built(read, board, kind, pad):
    chance, layout = Random(kind), Layout(board)
    widths = {"DIVR": 4, "DIVF": 7, "FILTER_RANGE": 3, "FDA_FEEDBACK": 4, "FDA_RELATIVE": 4, "SHIFTREG_DIV_MODE": 1}
    parameters = {name: chance.getrandbits(width) for name, width in widths.items()}
    parameters["DIVQ"] = chance.randint(1, 6)
    parameters["FEEDBACK_PATH"] = chance.choice(["SIMPLE", "DELAY", "PHASE_AND_DELAY", "EXTERNAL"])
    for suffix in ["_PORTA", "_PORTB"] if "_2F_" in kind else ["_PORTB"] if "_2_" in kind else [""]:
        parameters[f"PLLOUT_SELECT{suffix}"] = chance.choice(["GENCLK_HALF", "SHIFTREG_90deg", "SHIFTREG_0deg"])
    ports = {"PACKAGEPIN" if pad else "REFERENCECLK": layout.port("input", pin=pad)}
    ports |= {port: layout.port("input") for port in ("RESETB", "BYPASS", "EXTFEEDBACK")}
    ports["DYNAMICDELAY"] = [layout.port("input") for _ in range(8)]
    for side in "AB" if "_2" in kind else [""]:
        ports |= {f"PLLOUT{route}{side}": layout.port("output") for route in ("CORE", "GLOBAL")}
    layout.cell(kind, parameters, **ports)
    assert_same_cell(read(layout.asc(), layout.board).module, layout, kind)


def test_the_blocks_of_the_up5k_come_back_as_they_were_built(read):
    chance, layout = Random(0), Layout("icebreaker")
    inputs = [layout.port("input") for _ in range(14)]

    def driven(**widths):
        return {port: chance.choices(inputs, k=width) for port, width in widths.items()}

    def watched(width):
        nets = layout.nets(width)
        for net in chance.sample(nets, min(width, 4)):
            layout.port("output", net)
        return nets

    layout.cell("SB_HFOSC", {"CLKHF_DIV": "0b10"}, CLKHF=watched(1), **driven(CLKHFEN=1, CLKHFPU=1))
    layout.cell("SB_LFOSC", CLKLF=watched(1), **driven(CLKLFEN=1, CLKLFPU=1))
    layout.cell("SB_WARMBOOT", **driven(BOOT=1, S0=1, S1=1))
    controls = dict.fromkeys(["WREN", "CHIPSELECT", "CLOCK", "STANDBY", "SLEEP", "POWEROFF"], 1)
    layout.cell("SB_SPRAM256KA", DATAOUT=watched(16), **driven(ADDRESS=14, DATAIN=16, MASKWREN=4, **controls))
    currents = {
        "CURRENT_MODE": "0b1",
        "RGB0_CURRENT": "0b000001",
        "RGB1_CURRENT": "0b000111",
        "RGB2_CURRENT": "0b011111",
    }
    pads = {f"RGB{channel}": layout.port("output", pin=str(39 + channel)) for channel in range(3)}
    layout.cell("SB_RGBA_DRV", currents, **pads, **driven(CURREN=1, RGBLEDEN=1, RGB0PWM=1, RGB1PWM=1, RGB2PWM=1))
    modes = {"A_REG": 1, "B_REG": 0, "A_SIGNED": 1, "MODE_8x8": 1, "TOPOUTPUT_SELECT": 2, "BOTOUTPUT_SELECT": 1}
    modes |= {"TOPADDSUB_LOWERINPUT": 1, "BOTADDSUB_CARRYSELECT": 3, "PIPELINE_16x16_MULT_REG2": 1}
    controls = dict.fromkeys(["CLK", "CE", "CI", "AHOLD", "DHOLD", "IRSTTOP", "ORSTBOT", "OLOADTOP", "ADDSUBBOT"], 1)
    layout.cell("SB_MAC16", modes, O=watched(32), CO=watched(1), **driven(A=16, B=16, C=16, D=16, **controls))

    module = read(layout.asc(), layout.board).module
    for cell in layout.cells.values():
        assert_same_cell(module, layout, cell["type"])


def test_the_other_hard_blocks_are_refused_by_name(read):
    layout = Layout("icebreaker")
    clock = layout.port("input")
    layout.cell("SB_I2C", {"BUS_ADDR74": "0b0001"}, SBCLKI=clock, SBACKO=layout.port("output"))
    layout.cell("SB_SPI", {"BUS_ADDR74": "0b0010"}, SBCLKI=clock, SBACKO=layout.port("output"))
    layout.cell("SB_LEDDA_IP", LEDDCLK=clock, PWMOUT0=layout.port("output"))
    module = read(layout.asc(), layout.board).module
    for kind in ("SB_I2C", "SB_SPI", "SB_LEDDA_IP"):
        assert len(cells_of(module, kind)) == 1
    with pytest.raises(BadInput, match="cannot emulate SB_I2C"):
        read_cells(module, {})


@pytest.mark.parametrize("board", CLOCK_PINS)
def test_pins_and_the_edges_of_block_rams_come_back_as_they_were_built(read, board):
    chance, layout = Random(board), Layout(board)
    clock, level, enable = (layout.port("input") for _ in range(3))
    seen, built = layout.nets(32), {}
    while len(layout.free_pins) > 1:
        pin = layout.free_pins[-1]
        seen.append(layout.net())
        pin_type = chance.choice([0b000001, 0b101001, 0b110100, 0b010000])
        built[pin] = {"PIN_TYPE": pin_type, "PULLUP": chance.getrandbits(1), "NEG_TRIGGER": 1}
        ports = {"D_IN_0": seen[-1], "D_OUT_0": level, "OUTPUT_ENABLE": enable, "OUTPUT_CLK": clock}
        layout.cell("SB_IO", built[pin], PACKAGE_PIN=layout.port("inout"), **ports)
    layout.cell("SB_RAM40_4KNR", {"READ_MODE": 1}, RCLKN=clock, WCLK=clock, RDATA=seen[:16])
    layout.cell("SB_RAM40_4KNW", {"READ_MODE": 2}, RCLK=clock, WCLKN=clock, RDATA=seen[16:32])
    layout.port("output", layout.parity(seen))

    module = read(layout.asc(), layout.board).module
    found = {cell["connections"]["PACKAGE_PIN"][0]: cell["parameters"] for cell in cells_of(module, "SB_IO")}
    for pin, parameters in built.items():
        (pad,) = module["ports"][pin]["bits"]
        assert {name: int(found[pad][name], 2) for name in parameters} == parameters
    for kind, mode in [("SB_RAM40_4KNR", 1), ("SB_RAM40_4KNW", 2)]:
        assert [int(cell["parameters"]["READ_MODE"], 2) for cell in cells_of(module, kind)] == [mode]


@pytest.fixture
def binary(read):
    return read(small_layout().asc()).binary


def test_a_comment_header_and_padding_change_nothing(read, binary):
    image = binary[binary.index(b"\x7e\xaa\x99\x7e") :]
    header = b"\xff\x00Lattice\x00iCEcube2 2020.12\x00Part: iCE40HX1K-TQ144\x00Date: Jan \x00\xff1 2021\x00"
    for content in (image, header + image, binary + b"\xff" * 4096):
        bitstream = read(content)
        assert (bitstream.module, bitstream.images, bitstream.binary) == (read(binary).module, 1, content)
    assert read(small_layout().asc().replace("\n", "\r\n")).binary == binary


@needs("icemulti")
@pytest.mark.parametrize("first", [0, 1])
def test_of_several_images_the_one_for_power_on_is_read(read, binary, first):
    images = [binary, read(random_layout("icestick", 0).asc()).binary]
    with scratch_folder({"a.bin": images[0], "b.bin": images[1]}) as folder:
        subprocess.run(["icemulti", f"-p{first}", "-a12", "-o", "all.bin", "a.bin", "b.bin"], cwd=folder, check=True)
        content = (folder / "all.bin").read_bytes()
    bitstream = read(content)
    assert (bitstream.images, bitstream.binary) == (2, content)
    assert bitstream.module == read(images[first]).module
    for length in (100, 20_000, len(content) - 100):
        with pytest.raises(BadInput, match="cut short"):
            read(content[:length])


def test_a_file_that_is_cut_short_is_refused(read, binary):
    for length in [*range(1, 40), *range(40, len(binary), 997), len(binary) - 2]:
        with pytest.raises(BadInput, match=r"top\.bin: the bitstream is cut short"):
            read(binary[:length])
    asc = small_layout().asc()
    for length in (len(asc) // 3, asc.index(".logic_tile 5 5"), asc.index(".logic_tile 5 5") + 8):
        with pytest.raises(BadInput, match=r"top\.asc: the bitstream is cut short"):
            read(asc[:length])


def test_a_file_with_a_wrong_bit_is_refused(read, binary):
    chance = Random(0)
    first, last = binary.index(b"\x01\x05") + 2, len(binary) - 4  # What the CRC covers, and the CRC.
    for place in [*range(first, first + 20), *chance.sample(range(first, last), 50), last - 1, last]:
        content = bytearray(binary)
        content[place] ^= 1 << chance.randrange(8)
        with pytest.raises(BadInput, match=r"the bitstream is (damaged|cut short)"):
            read(content)
    with pytest.raises(BadInput, match="its CRC is wrong"):
        read(binary[:1000] + bytes([binary[1000] ^ 1]) + binary[1001:])


@pytest.mark.parametrize(
    "wrong", [".logic_tile 5 500", ".io_tile 5 5", ".logic_tile 5 5\n2", ".logic 5 5", ".ram_data 5 5"]
)
def test_a_wrong_statement_is_refused_by_its_line(read, wrong):
    asc = small_layout().asc()
    line = asc.splitlines().index(".logic_tile 5 5") + 1
    with pytest.raises(BadInput, match=f"damaged: the statement of line {line} is wrong"):
        read(asc.replace(".logic_tile 5 5\n", f"{wrong}\n"))


def test_a_file_for_another_chip_or_for_none_is_refused(read, binary, tmp_path):
    for content in (binary, small_layout().asc()):
        with pytest.raises(
            BadInput, match="for an iCE40HX1K, and the icebreaker has an iCE40UP5K; try --board icestick"
        ):
            read(content, find_board("icebreaker"))
    with pytest.raises(BadInput, match="another package"):
        read(binary, find_board("nandland-go"))
    with pytest.raises(BadInput, match="only an iCE40's"):
        read(binary, find_board("ulx3s-12f"))
    for content in (b"", "", "module top; endmodule", Random(0).randbytes(40_000)):
        with pytest.raises(BadInput, match="not an iCE40 bitstream"):
            read(content)
    with pytest.raises(BadInput, match=r"none\.bin: cannot read it"):
        read_bitstream(tmp_path / "none.bin", ICESTICK)


def test_a_cascade_of_block_rams_is_refused_by_name(read):
    powered = with_bits(small_layout().asc(), ".ramb_tile 3 1", {(1, 7): 0})
    assert cells_of(read(powered).module, "SB_RAM40_4K")
    bitstream = read(with_bits(powered, ".ramt_tile 3 2", {(5, 7): 1}))
    with pytest.raises(BadInput, match="cannot emulate SB_RAM40_4K with a cascaded address"):
        read_cells(bitstream.module, {})
