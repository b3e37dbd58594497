"""The chip's printer against the host's renderer, seen through a terminal emulator."""

import random

import pytest
from amaranth import Module, Value

from igroteka.hdl.console.printer import Message, Printer
from igroteka.hdl.load import load
from igroteka.hdl.machines import CATALOGUE
from igroteka.hdl.panel import Caption, Grid, Lamp, Machine, Number, Panel, State
from tests.support import on_a_terminal, simulate


class Dashboard(Machine):
    def declare(self):
        indicators = {
            "small": Number(9, least=-60),
            "large": Number(999_999_999),
            "signed": Number(1000, least=-99_999),
            "wind": State(["north", "east", "south", "west", "calm"]),
            "table": Grid(3, 5, Number(300), gap="|"),
            "column": Grid(2, 1, Lamp()),
        }
        indicators |= {"frost": Number(1, least=-130), "is_gale": Lamp()}
        captions = {
            "weather": Caption(["frost", "is_gale"], lambda frost, is_gale: f"{frost}{'!' * is_gale}"),
            "side": Caption(["wind", "small"], lambda wind, small: wind[0] if small < 0 else ""),
        }
        picture = "{small} {{}} {large} {signed} {wind} {weather} {side}\n{table} {column}\n{table}\n{column} {table}"
        return Panel(title="T", rules="R", controls={}, indicators=indicators, captions=captions, picture=picture)


def printed(machine, raws):
    """What the printer sends for a machine that shows `raws`, to a reader that stalls."""
    m, chance, output = Module(), random.Random(0), bytearray()
    m.submodules.printer = printer = Printer(machine)
    grids = [name for name, indicator in machine.panel.indicators.items() if isinstance(indicator, Grid)]

    async def bench(ctx):
        for name in raws.keys() - grids:
            ctx.set(Value.cast(machine.port(name)), raws[name])
        ctx.set(printer.message.payload, Message.SCREEN)
        ctx.set(printer.message.valid, 1)
        for _ in range(200_000):
            ctx.set(printer.text.ready, taking := chance.random() < 0.9)
            if taking and ctx.get(printer.text.valid):
                output.append(ctx.get(printer.text.payload))
            addresses = {name: [ctx.get(machine.port(name).row), ctx.get(machine.port(name).column)] for name in grids}
            await ctx.tick()
            for name, (row, column) in addresses.items():
                cells = raws[name][row % len(raws[name])]
                ctx.set(Value.cast(machine.port(name).cell), cells[column % len(cells)])
            if ctx.get(printer.message.ready):
                return
        pytest.fail("the screen never ends")

    simulate(m, bench)
    return bytes(output)


def any_value(indicator, chance):
    if isinstance(indicator, Grid):
        return [[any_value(indicator.cell, chance) for _ in range(indicator.columns)] for _ in range(indicator.rows)]
    raws = indicator.raws
    short = [raw for raw in (0, 9, 10, -1, -10, 100) if raw in raws] or raws
    return chance.choice([raws[0], raws[-1], chance.choice(raws), chance.choice(raws), chance.choice(short)])


@pytest.mark.parametrize("name", [*CATALOGUE, *range(8)])
def test_any_values_print_as_the_host_draws_them_and_read_back(name):
    machine, chance = load(name) if name in CATALOGUE else Dashboard(), random.Random(name)
    picture = machine.panel.picture
    raws = {key: any_value(indicator, chance) for key, indicator in machine.panel.indicators.items()}
    screen = on_a_terminal(printed(machine, raws), len(picture.lines))
    assert screen == picture.text(raws)
    assert picture.read(screen) == raws
