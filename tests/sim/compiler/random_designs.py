"""Seeded Amaranth designs, in the form that `oracle.compare` takes."""

import operator
from itertools import pairwise
from random import Random

from amaranth import Array, Cat, ClockDomain, Const, Module, Mux, Shape, Signal
from amaranth.lib.memory import Memory

from .oracle import module_with_clock

NARROW = [1, 1, 1, 2, 3, 4, 5, 8, 8, 13, 16, 31, 32, 33, 63, 64]
WIDE = [*NARROW, 65, 66, 96, 97, 128, 150]
BINARY = [
    *[operator.add, operator.sub, operator.mul, operator.floordiv, operator.mod],
    *[operator.and_, operator.or_, operator.xor],
    *[operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge],
]
UNARY = [
    *[operator.neg, operator.invert, abs],
    *map(operator.methodcaller, ["any", "all", "xor", "bool", "as_signed", "as_unsigned"]),
]


class RandomLogic:
    """Registers, logic and memories that read each other at random, some of them in submodules."""

    def __init__(self, seed, *, widths=NARROW, memories=0, domains=False):
        self.random, self.widths = Random(seed), widths
        self.m, self.clock = module_with_clock()
        self.inputs = [self.signal(f"i{n}", [width for width in widths if width <= 64]) for n in range(4)]
        registers = [self.signal(f"r{n}", widths) for n in range(6)]
        self.readable = self.inputs + registers
        self.watched = list(registers)
        self.reset_less = ["sync"]
        self.domains = self.add_domains() if domains else ["sync"]
        for _ in range(memories):
            self.add_memory()
        for n in range(4):
            signal = self.signal(f"c{n}", widths)
            self.statements(self.some_module(), "comb", [signal], depth=self.random.randint(0, 2))
            self.readable.append(signal)
            self.watched.append(signal)
        for group in (registers[:3], registers[3:5], registers[5:]):
            m, domain = self.some_module(), self.random.choice(self.domains)
            m.d[domain] += [register.eq(register + self.value(1)) for register in group if self.random.random() < 0.3]
            self.statements(m, domain, group, depth=3)

    def build(self, cycles):
        stimulus = [
            (cycle, port, Const(self.number(len(signal)), signal.shape()).value)
            for cycle in range(cycles)
            for port, signal in enumerate(self.inputs)
            if self.random.random() < 0.4
        ]
        return self.m, self.clock, self.inputs, self.watched, stimulus

    def some_module(self):
        if self.random.random() < 0.5:
            return self.m
        self.m.submodules += (m := Module())
        return m

    def number(self, width):
        edge_cases = [0, 1, -1, 1 << width - 1, self.random.randrange(8), 1 << self.random.randrange(width)]
        return self.random.choice(edge_cases + [self.random.getrandbits(width)] * 6) % (1 << width)

    def constant(self, widths):
        shape = Shape(self.random.choice(widths), signed=self.random.random() < 0.3)
        return Const(self.number(shape.width), shape)

    def signal(self, name, widths):
        init = self.constant(widths)
        return Signal(init.shape(), init=init.value, name=name)

    def few_bits(self, most, depth=1):
        value = self.value(depth)
        low = self.random.randrange(len(value))
        return value[low : low + self.random.randint(1, most)]

    def pattern(self, width):
        return "".join(self.random.choices(self.random.choice(["01", "01", "01-"]), k=width))

    def value(self, depth):
        if depth == 0:
            return self.constant(self.widths) if self.random.random() < 0.15 else self.random.choice(self.readable)
        value = self.operation(self.value(depth - 1), self.value(self.random.randrange(depth)), depth - 1)
        return value[: max(self.widths)] if len(value) > max(self.widths) + 8 else value

    def operation(self, a, b, depth):
        pick, places = self.random.choice, self.random.randrange(len(a) + 2)
        choices = [
            *[lambda: pick(BINARY)(a, b)] * 10,
            *[lambda: pick(UNARY)(a)] * 3,
            lambda: a << self.few_bits(6, depth),
            lambda: a >> pick([self.few_bits(7, depth), b.as_unsigned()]),
            lambda: pick([a.shift_left, a.rotate_left, a.rotate_right])(places),
            lambda: a.shift_right(places % len(a)),
            lambda: a[places % len(a) :][: self.random.randint(1, len(a))],
            lambda: a[:: pick([-1, 2])],
            lambda: Cat(a, b),
            lambda: a[:3].replicate(self.random.randint(1, 30)),
            lambda: Mux(self.few_bits(2, depth), a, b),
            # `Cat`, because past the end of a negative value the simulator repeats the sign, and the chip does not.
            lambda: Cat(a).bit_select(self.few_bits(7, depth), self.random.randint(1, 70)),
            lambda: Cat(a).word_select(self.few_bits(4, depth), self.random.randint(1, 9)),
            lambda: a[:4].matches(self.pattern(len(a[:4])), self.pattern(len(a[:4]))),
            lambda: Array([a, b, self.value(0), self.value(0)])[self.few_bits(2, depth)].as_value(),
        ]
        return pick(choices)()

    def target(self, signals):
        signal = self.random.choice(signals)
        low = self.random.randrange(len(signal))
        choices = [
            *[lambda: signal] * 4,
            lambda: signal[low : low + self.random.randint(1, len(signal))],
            lambda: Cat(signal[low:], signal[:low]),
            lambda: signal.bit_select(self.few_bits(3), 2),
            lambda: signal.word_select(self.few_bits(2), 3),
            lambda: Array(signals * 2)[self.few_bits(1)],
        ]
        return self.random.choice(choices)()

    def statements(self, m, domain, signals, depth):
        def body():
            self.statements(m, domain, signals, self.random.randrange(depth))

        for _ in range(self.random.randint(1, 3)):
            kind = self.random.choice(["assign", "if", "switch"]) if depth else "assign"
            if kind == "assign":
                m.d[domain] += self.target(signals).eq(self.value(self.random.randint(0, 2)))
            elif kind == "if":
                for branch in [m.If, m.Elif, m.Elif][: self.random.randint(1, 3)]:
                    with branch(self.few_bits(2)):
                        body()
                if self.random.random() < 0.5:
                    with m.Else():
                        body()
            else:
                subject = self.few_bits(3)
                with m.Switch(subject):
                    for _ in range(self.random.randint(1, 5)):
                        with m.Case(*(self.pattern(len(subject)) for _ in range(self.random.randint(1, 2)))):
                            body()
                    if self.random.random() < 0.5:
                        with m.Default():
                            body()

    def add_domains(self):
        """On either edge of the clock or of an earlier domain's flip-flop, with any kind of reset.

        Derived clocks change after the clock rises, and resets after it falls, so that the two never race.
        """
        names, clocks, dividing = ["sync"], [self.clock], ["sync"]
        self.m.domains.falling = falling = ClockDomain(clk_edge="neg", reset_less=True)
        falling.clk = self.clock
        for n in range(3):
            reset = self.random.choice(["none", "sync", "async"])
            edge = self.random.choice(["pos", "neg"])
            domain = ClockDomain(f"d{n}", clk_edge=edge, reset_less=reset == "none", async_reset=reset == "async")
            domain.clk = self.random.choice(clocks)
            self.m.domains += domain
            if reset != "none" and self.random.random() < 0.5:
                self.inputs.append(domain.rst)
            elif reset != "none":
                self.m.d.falling += domain.rst.eq(self.few_bits(3) == 1)
            divided = Signal(name=f"divided{n}")
            self.m.d[self.random.choice(dividing)] += divided.eq(divided ^ self.few_bits(2).any())
            names.append(domain.name)
            clocks.append(self.delayed(divided))
            if reset == "none":
                self.reset_less.append(domain.name)
                if edge == "pos" or domain.clk is not self.clock:
                    dividing.append(domain.name)
        return names

    def delayed(self, clock):
        """By enough of the simulator's delta cycles for all logic to settle first, as it does in the compiler."""
        self.m.submodules += (m := Module())
        stages = [clock, *(Signal(name="stage") for _ in range(12))]
        m.d.comb += [after.eq(before) for before, after in pairwise(stages)]
        return stages[-1]

    def add_memory(self):
        """In domains with no reset: the simulator resets a read port, and the chip does not."""
        pick = self.random.choice
        width, depth = pick(self.widths), pick([1, 2, 3, 4, 5, 8, 11])
        init = [self.number(width) for _ in range(self.random.randint(0, depth))]
        self.m.submodules += (memory := Memory(shape=width, depth=depth, init=init))
        domain = pick(self.reset_less)
        writers = []
        for _ in range(self.random.randint(0, 3)):
            granularity = pick([size for size in range(1, width + 1) if width % size == 0])
            writers.append(port := memory.write_port(domain=domain, granularity=granularity))
            self.m.d.comb += [port.addr.eq(self.value(1)), port.data.eq(self.value(1)), port.en.eq(self.value(1))]
        for _ in range(self.random.randint(1, 2)):
            read_domain = pick(["comb", domain, domain, pick(self.reset_less)])
            transparent = [writer for writer in writers if read_domain == domain and self.random.random() < 0.5]
            port = memory.read_port(domain=read_domain, transparent_for=transparent)
            self.m.d.comb += port.addr.eq(self.value(1))
            if read_domain != "comb":
                self.m.d.comb += port.en.eq(self.few_bits(2).any())
            self.readable.append(port.data)
            self.watched.append(port.data)


def random_counters(seed, cycles):
    """Up to three counters, which show themselves only every few hundred cycles, and inputs that seldom change."""
    random = Random(seed)
    m, clock = module_with_clock()
    run, clear, limit = inputs = [Signal(init=1), Signal(), Signal(12, init=700)]
    watched = []
    for n in range(random.randint(1, 3)):
        width = random.choice([11, 12, 16, 21, 24, 32, 33, 48, 64, 65, 80, 130])
        step = random.choice([1, 1, 1, -1, -1, 3, -2])
        start = random.choice([0, 2**width, 2 ** (width - 1), 2**32, 2**64, random.getrandbits(width)])
        start = (start - step * random.choice([0, random.randrange(1000)])) % 2**width
        last = (start + step * random.randrange(300, 1500)) % 2**width
        count, laps = Signal(width, init=start, name=f"count{n}"), Signal(4, name=f"laps{n}")
        is_last = random.choice([count == last, count[:10] == last % 1024, count[:12] == limit, Const(0)])
        with m.If(clear if random.random() < 0.5 else 0):
            m.d.sync += count.eq(start)
        with m.Elif(is_last):
            m.d.sync += [count.eq(start), laps.eq(laps + 1)]
        with m.Elif(run if random.random() < 0.5 else 1):
            m.d.sync += count.eq(count + step if step > 0 else count - -step)
        low = random.randrange(9, width)
        readers = [count[low:], count[low], count < last, count >= last, count == last, count[low:].any()]
        readers += [count.as_signed() < 0, count[:12] > limit, (count + 77)[low:width], count[9] ^ count[10]]
        for reader in random.sample(readers, 2):
            watched.append(shown := Signal(len(reader), name=f"shown{n}"))
            m.d[random.choice(["comb", "sync"])] += shown.eq(reader)
        watched.append(laps)
    stimulus = []
    for cycle in sorted(random.sample(range(0, cycles, 100), 4)):
        port = random.randrange(3)
        stimulus.append((cycle, port, random.randrange(300, 4096) if port == 2 else port))
        if port < 2:
            stimulus.append((cycle + random.randrange(1, 100), port, 1 - port))
    return m, clock, inputs, watched, stimulus
