import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from igroteka.hdl.parts.relay import Relay
from igroteka.hdl.parts.selector import Selector
from igroteka.hdl.parts.uart import Receiver, Transmitter
from tests.support import simulate


@given(st.integers(1, 9), st.integers(1, 9), st.lists(st.integers(1, 12), max_size=8))
def test_a_relay_follows_only_pulses_that_are_long_enough(pick, drop, lengths):
    relay = Relay(pick=pick, drop=drop)

    async def bench(ctx):
        ctx.set(relay.tick, 1)
        history, armature = [], 0
        for number, length in enumerate(lengths, 1):
            ctx.set(relay.coil, number % 2)
            for _ in range(length):
                await ctx.tick()
                history.append(number % 2)
                armature = 1 if history[-pick:] == [1] * pick else 0 if history[-drop:] == [0] * drop else armature
                assert ctx.get(relay.armature) == armature

    simulate(relay, bench)


@pytest.mark.parametrize(("steps_on", "while_held"), [("energise", 1), ("release", 0)])
def test_a_selector_steps_once_for_each_full_pulse(steps_on, while_held):
    selector = Selector(3, steps_on=steps_on, pick=4, drop=2)

    async def pulse(ctx, level, ticks):
        ctx.set(selector.coil, level)
        await ctx.tick().repeat(ticks)
        return ctx.get(selector.position)

    async def bench(ctx):
        ctx.set(selector.tick, 1)
        assert [await pulse(ctx, 1, 3), await pulse(ctx, 0, 9)] == [0, 0]
        for position in [0, 1, 2, 0]:
            assert ctx.get(selector.off_normal) == (position != 0)
            assert await pulse(ctx, 1, 20) == (position + while_held) % 3
            assert not ctx.get(selector.interrupter)
            assert await pulse(ctx, 0, 2) == (position + 1) % 3

    simulate(selector, bench)


def levels(byte, cycles_per_bit, stop=1):
    bits = [0, *(byte >> n & 1 for n in range(8)), stop]
    return [bits[int(cycle / cycles_per_bit)] for cycle in range(int(10 * cycles_per_bit))]


def received(line):
    receiver, got = Receiver(26), []

    async def bench(ctx):
        for level in [1] * 5 + line + [1] * 300:
            ctx.set(receiver.rx, level)
            await ctx.tick()
            if ctx.get(receiver.data.valid):
                got.append(ctx.get(receiver.data.payload))

    simulate(receiver, bench)
    return bytes(got)


@pytest.mark.parametrize("cycles_per_bit", [25.3, 26, 26.8])
def test_the_receiver_takes_bytes_back_to_back_with_a_clock_3_per_cent_off(cycles_per_bit):
    data = b"\x00\xff" + random.Random(1).randbytes(12)
    assert received([level for byte in data for level in levels(byte, cycles_per_bit)]) == data


@pytest.mark.parametrize(
    "noise", [[0] * 8, levels(ord("r"), 26, stop=0), [0] * 1000], ids=["glitch", "no stop bit", "break"]
)
def test_the_receiver_drops_noise(noise):
    assert received(noise + [1] * 26 + levels(0x41, 26)) == b"A"


def test_the_transmitter_sends_8n1():
    transmitter = Transmitter(7)

    async def bench(ctx):
        for byte in b"\x00\xa5\xff":
            await ctx.tick().repeat(3)
            assert ctx.get(transmitter.tx)
            ctx.set(transmitter.data.payload, byte)
            ctx.set(transmitter.data.valid, 1)
            sent, taken = [], False
            while not taken and len(sent) < 100:
                *_, taken = await ctx.tick().sample(transmitter.data.ready)
                sent.append(ctx.get(transmitter.tx))
            ctx.set(transmitter.data.valid, 0)
            assert sent == levels(byte, 7)

    simulate(transmitter, bench)
