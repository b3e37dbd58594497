"""Tasks that are written once for each level of a condition."""

from random import Random

import pytest
from amaranth import Signal

from igroteka.sim.compiler.backend import statements
from igroteka.sim.compiler.backend.cases import Fork, cases_of

from .oracle import compare, module_with_clock


def random_state_machine(seed, cycles):
    """Registers that test one state and a few flags all over their expressions, and read each other."""
    random = Random(seed)
    m, clock = module_with_clock()
    state, flags, words = Signal(2), [Signal() for _ in range(3)], [Signal(6) for _ in range(6)]
    noise = Signal(6)

    def condition():
        return random.choice([state == random.randrange(4), state != random.randrange(4), random.choice(flags)])

    def word():
        first, second = random.sample([*words, state, noise], 2)
        return random.choice([first, first + second, first ^ second, first + condition()])

    for register in [state, *flags, *words] * 2:
        with m.If(condition() & condition() if random.random() < 0.5 else condition()):
            m.d.sync += register.eq(word())
    m.d.sync += state.eq(noise), flags[0].eq(noise[3])
    with m.If(noise == 63):
        m.d.sync += [register.eq(random.randrange(64)) for register in words]
    stimulus = [(cycle, 0, random.randrange(64)) for cycle in range(cycles)]
    return m, clock, [noise], [state, *flags, *words], stimulus


@pytest.mark.parametrize("seed", [*range(8), *(pytest.param(seed, marks=pytest.mark.sweep) for seed in range(8, 300))])
def test_a_state_machine_is_split_and_agrees_with_amaranth(seed, monkeypatch):
    made = []

    def recorded(*arguments):
        made.extend(cases := cases_of(*arguments))
        return cases

    monkeypatch.setattr(statements, "cases_of", recorded)
    compare(lambda: random_state_machine(seed, 200), 200)
    assert any(isinstance(case, Fork) for case in made)
