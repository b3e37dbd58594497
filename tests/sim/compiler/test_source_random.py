"""Random designs and the catalogue's machines agree with Amaranth's simulator in every cycle."""

from random import Random

import pytest
from amaranth import Value

from igroteka.hdl.console.kiosk import Kiosk
from igroteka.hdl.machines import CATALOGUE, machine_class
from igroteka.hdl.panel import Grid

from .oracle import compare, module_with_clock
from .random_designs import WIDE, RandomLogic, random_counters

SEEDS = [*range(5), *(pytest.param(seed, marks=pytest.mark.sweep) for seed in range(5, 200))]
KINDS = {
    "narrow": {},
    "wide": {"widths": WIDE},
    "memories": {"widths": WIDE, "memories": 2},
    "domains": {"domains": True, "memories": 1},
}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", KINDS)
def test_random_logic(kind, seed):
    compare(lambda: RandomLogic(f"{kind} {seed}", **KINDS[kind]).build(60), 60)


def test_a_transparent_port_past_the_end_of_its_memory():
    compare(lambda: RandomLogic("memories 153", **KINDS["memories"]).build(60), 60)


@pytest.mark.parametrize("seed", SEEDS)
def test_counters_are_skipped_exactly(seed):
    cycles = 4000
    chip = compare(lambda: random_counters(seed, cycles), cycles)
    assert chip.steps < cycles / 4


@pytest.mark.parametrize("cycles", [400, pytest.param(20_000, marks=pytest.mark.sweep)])
@pytest.mark.parametrize("name", CATALOGUE)
def test_a_machine_with_random_keys_and_ticks(name, cycles):
    def build():
        random, machine = Random(name), machine_class(name)()
        m, clock = module_with_clock()
        m.submodules.kiosk = kiosk = Kiosk(machine)
        panel = machine.panel
        keys = [ord(key) for control in panel.controls.values() for word, _ in control.words for key in word]
        watched = [kiosk.idle, kiosk.drained, machine.ready]
        for indicator, shape in panel.indicators.items():
            port = machine.port(indicator)
            watched.append(Value.cast(port.cell if isinstance(shape, Grid) else port))
        stimulus = []
        for cycle in range(cycles):
            stimulus.append((cycle, 0, random.choice(keys)))
            stimulus.append((cycle, 1, int(random.random() < 0.03)))
            stimulus.append((cycle, 2, int(random.random() < 0.5)))
        return m, clock, [kiosk.key, kiosk.pressed, kiosk.asked], watched, stimulus

    compare(build, cycles)
