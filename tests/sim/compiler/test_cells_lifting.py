"""Random designs, synthesised and then disguised as if placed. Lifted, each must do just what its bare cells do.

The bare cells are tested against Icarus in `test_cells`.
"""

import random

import pytest

from igroteka.sim.compiler.chip import Chip
from igroteka.sim.compiler.ice40 import read_cells
from igroteka.sim.compiler.ice40.lift.gates import is_gate
from igroteka.sim.compiler.ice40.lift.slices import lift_slices
from igroteka.sim.compiler.ice40.reader import read_bits
from igroteka.sim.compiler.logic import and_, bits, mux
from igroteka.sim.compiler.netlist import Netlist
from igroteka.sim.compiler.nodes import Register, cone

from .cell_modules import OSCILLATORS, as_placed, synthesised

# Synthesis has changed over the years, and people switch parts of it off.
FLOWS = ["", "-nocarry", "-nodffe", "-noabc"]
SEEDS = [*range(2), *(pytest.param(seed, marks=pytest.mark.sweep) for seed in range(2, 24))]

# By seed, the random counters that are right but slow, 8 of the 600. The last two are lifted whole, but a comparison
# with their variable limit stays in gates. The others are lifted without a few of their bits, which stop each skip.
TANGLED = {9: [3], 10: [20], 16: [4], 18: [16, 24], 19: [5, 14], 21: [14]}


def random_counter(chance):
    """It runs for at least 100 cycles between the values at which anything happens."""
    width = chance.choice([9, 10, 12, 14, 17, 24, 32])
    limit = chance.randrange(400, min(2**width, 3000))
    mark = chance.randrange(150, limit - 150)
    setting = f"{{data, 7'd{chance.randrange(128)}}}"
    step = chance.choice(["1", "1", "1", "go"])
    start, following = chance.choice(
        [
            (mark, f"count + {step}"),
            (limit, f"count - {step}"),
            (0, f"count == {limit} ? 0 : count + {step}"),
            (mark, f"count == {limit} ? 3 : count + {step}"),
            (0, f"count >= {limit} ? 0 : count + {step}"),
            (0, f"count < {limit} ? count + {step} : 0"),
            (0, f"count == {limit} ? count : count + {step}"),
            (0, f"count[{width - 1}] ? 0 : count + {step}"),
            (0, f"count == limit ? 0 : count + {step}"),
            (0, f"count < limit ? count + {step} : 0"),
            (limit, f"count == 0 ? {limit} : count - {step}"),
            (0, f"count == 0 ? limit : count - {step}"),
            (0, f"count ? count - {step} : go ? {limit} : 0"),
        ]
    )
    body = f"count <= {following};"
    for control in chance.sample(["if (go)", f"if (load) count <= {setting}; else"], chance.randrange(3)):
        body = f"{control} {body}"
    events = "posedge clk"
    if reset := chance.choice(["", "clocked", "asynchronous"]):
        body = f"if (reset) count <= {start}; else {body}"
        events += ", posedge reset" * (reset == "asynchronous")
    reader = chance.choice([f"count[{width - 1}:8]", f"count == {mark}", f"count < {mark}", "count < limit"])
    return f"""(input clk, go, load, reset, input [1:0] data, output reg [{width - 1}:0] out);
        reg [{width - 1}:0] count = {start};
        reg [8:0] limit = 300;
        always @({events}) {body}
        always @(posedge clk) out <= {reader};
        always @(posedge clk) if (load) limit <= {{1'b1, limit[5:0], data}};"""


def random_datapath(chance):
    width = chance.choice([8, 13, 16, 32, 40])
    names = ["a", "b", "c"]

    def operand():
        word = chance.choice([*names, "data", "fetched"])
        constant = f"{width}'d{chance.getrandbits(width)}"
        return chance.choice([word] * 5 + [f"~{word}", f"({word} >> 1)", f"({word} << 3)", constant])

    def condition():
        comparison = f"({operand()} {chance.choice(['<', '>=', '==', '!='])} {operand()})"
        return chance.choice([comparison, *(f"select[{bit}]" for bit in range(4))])

    def expression(depth):
        if not depth:
            return operand()
        left, right = expression(depth - 1), expression(chance.randrange(depth))
        operation = chance.choice(["+", "+", "-", "&", "|", "^", f"+ select[{depth}] +", "?", "?"])
        return f"({condition()} ? {left} : {right})" if operation == "?" else f"({left} {operation} {right})"

    updates = [
        f"if (select[{number}]) {name} <= data; else if ({condition()}) {name} <= {expression(2)};"
        for number, name in enumerate(names)
    ]
    return f"""(input clk, input [3:0] select, input [{width - 1}:0] data, output reg [{width - 1}:0] a, b, c, fetched);
        (* no_rw_check *) reg [{width - 1}:0] memory [0:{chance.choice([255, 511, 1023])}];
        always @(posedge clk) begin
            {" ".join(updates)}
            if (select[3]) memory[{{b[1:0], 6'd0, a[1:0]}} ^ {{10{{b[2]}}}}] <= {expression(1)};
            fetched <= memory[{{c[1:0], 6'd0, data[1:0]}} ^ {{10{{c[2]}}}}];
        end"""


def designs(make, number, seed):
    chance = random.Random(seed)
    sources = [make(chance) for _ in range(number)]
    for source, module in zip(sources, synthesised(sources, FLOWS[seed % len(FLOWS)]), strict=True):
        placed = as_placed(module, chance)
        yield source, read_cells(placed, OSCILLATORS).netlist, read_bits(module, OSCILLATORS)[0].netlist


def changes(chip, cycles, stimulus):
    return sorted(chip.run(cycles, stimulus).tolist())


def counter_stimulus(inputs, cycles, chance):
    """Every 2,000 cycles the inputs jump about for a while, and then let the counter run."""
    stimulus = []
    for start in range(0, cycles, 2000):
        for cycle in range(start, start + 4):
            stimulus += [(cycle, pin, int(chance.random() < 0.2)) for pin in range(len(inputs))]
        stimulus += [(start + 4, inputs.index(pin), int(pin == "go")) for pin in ("go", "load", "reset")]
    return stimulus


@pytest.mark.parametrize("seed", SEEDS)
def test_counters_are_skipped(seed):
    cycles, unskipped = 100_000, {}
    for number, (source, lifted, bare) in enumerate(designs(random_counter, 25, seed)):
        chip = Chip(lifted)
        stimulus = counter_stimulus(chip.inputs, cycles, random.Random(seed))
        assert changes(chip, cycles, stimulus) == changes(Chip(bare), cycles, stimulus), source
        if chip.steps >= cycles // 10:
            unskipped[number] = source
    assert list(unskipped) == TANGLED.get(seed, []), unskipped


@pytest.mark.parametrize("flow", FLOWS[:2])
def test_short_counters_are_skipped(flow):
    periods = range(8, 33)
    sources = [
        f"""(input clk, output reg out);
        reg [{(period - 1).bit_length() - 1}:0] count = 0;
        always @(posedge clk) begin count <= count == {period - 1} ? 0 : count + 1; out <= count == {period - 1}; end"""
        for period in periods
    ]
    for period, module in zip(periods, synthesised(sources, flow), strict=True):
        chip = Chip(read_cells(as_placed(module, random.Random(period)), OSCILLATORS).netlist)
        rises = [cycle for cycle, _, level in chip.run(100 * period).tolist() if level]
        assert rises == list(range(period - 1, 100 * period, period))
        assert chip.steps <= 100 * 6, period


def test_a_state_is_not_taken_for_the_low_bits_of_the_counter_that_waits_for_it():
    sources = [
        f"""(input clk, output reg out = 0);
        reg [2:0] state = 1;
        reg [15:0] count = 0;
        always @(posedge clk)
            if (state == {last}) begin
                count <= count == 999 ? 0 : count + 1;
                if (count == 999) out <= !out;
            end else if (state && state < {last}) state <= state + 1;"""
        for last in range(2, 8)
    ]
    for last, module in enumerate(synthesised(sources), 2):
        chip = Chip(read_cells(as_placed(module, random.Random(last)), OSCILLATORS).netlist)
        assert chip.run(100_000)[:, 0].tolist() == list(range(998 + last, 100_000, 1000))
        assert chip.steps < 1000, last


@pytest.mark.parametrize("seed", SEEDS)
def test_datapaths_become_words(seed):
    cycles, chance = 2000, random.Random(seed)
    lifted_size = bare_size = 0
    for source, lifted, bare in designs(random_datapath, 4, seed):
        stimulus = [(cycle, pin, chance.getrandbits(1)) for cycle in range(cycles) for pin in range(len(bare.inputs))]
        log = changes(Chip(bare), cycles, stimulus)
        assert changes(Chip(lifted), cycles, stimulus) == log, source
        assert len(log) > cycles
        lifted_size += len(cone(lifted.roots()))
        bare_size += len(cone(bare.roots()))
    assert lifted_size < bare_size


def test_like_gates_become_one_operation_wherever_they_lead():
    a, b, go = Register(8), Register(8), Register(1)
    lanes = {f"x{bit}": and_(mux(go, bits(a, bit, 1), bits(b, bit + 1, 1)), bits(b, 0, 1)) for bit in (1, 3, 6)}
    lifted = lift_slices(Netlist(inputs={"a": a, "b": b, "go": go}, outputs=lanes), counters=[])
    assert not any(map(is_gate, cone(lifted.roots())))

    chip, chance = Chip(lifted), random.Random(0)
    for _ in range(100):
        levels = {"a": chance.getrandbits(8), "b": chance.getrandbits(8), "go": chance.getrandbits(1)}
        for name, level in levels.items():
            chip.set(name, level)
        chosen = levels["a"] if levels["go"] else levels["b"] >> 1
        assert [chip.get(name) for name in lanes] == [chosen >> bit & levels["b"] & 1 for bit in (1, 3, 6)]


def test_every_flip_flop_can_still_be_read():
    (module,) = synthesised([random_counter(random.Random(1))])
    designs = read_cells(module, OSCILLATORS), read_bits(module, OSCILLATORS)[0]
    nets = [cell["connections"]["Q"][0] for cell in module["cells"].values() if "DFF" in cell["type"]]
    logs = []
    for design in designs:
        design.netlist.outputs = {str(net): design.nets[net] for net in nets}
        chip = Chip(design.netlist)
        logs.append(changes(chip, 5000, counter_stimulus(chip.inputs, 5000, random.Random(0))))
    assert logs[0] == logs[1]
    assert len(logs[0]) > 100


def test_a_state_that_enables_a_counter_is_not_its_lowest_bit():
    source = """(input clk, output reg led); reg [2:0] state = 1; reg [31:0] count = 0;
        always @(posedge clk) case (state)
            1: state <= 2; 2: state <= 3; 3: state <= 4; 4: state <= 5;
            5: begin count <= count + 1; if (count == 1000002) begin count <= 0; led <= !led; end end
        endcase"""
    chip = Chip(read_cells(*synthesised([source]), OSCILLATORS).netlist)
    assert chip.run(2_100_000)[:, 0].tolist() == [1_000_006, 2_000_009]
    assert chip.steps < 1000
