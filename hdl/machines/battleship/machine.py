"""Dealing the fleets, and the course of a shot."""

from dataclasses import dataclass

from amaranth import Array, Cat, Module, Mux, Signal, Value

from ...claims import Proof
from ...panel import Machine, Panel, option
from ...parts.chance import Die, seed_option
from ...parts.players import player
from ...parts.timer import Timer
from .gunner import Gunner, claim_sensible_aim
from .panel import FLEET, Shot, battleship_panel
from .sea import SQUARE, WATER, Sea
from .surveyor import Job, Surveyor


class Battleship(Machine):
    """Both sides share one surveyor, which works on the sea that is being dealt or shot at.

    A chip has no chance in it until a key is pressed. So if any time passes between the deal and the first
    shot, as it does for a person, the hidden fleet is dealt again just before that shot lands.
    """

    deals_at_power_on = True

    @dataclass(frozen=True)
    class Options(Machine.Options):
        pace: int = option(400, "milliseconds before each of the automaton's shots", range(3001))
        seed: int = seed_option()

    def declare(self) -> Panel:
        return battleship_panel()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.yours = yours = Sea()
        m.submodules.its = its = Sea()
        m.submodules.surveyor = surveyor = Surveyor()
        m.submodules.gunner = gunner = Gunner()
        m.submodules.die = die = Die(2 ** (SQUARE.size + 1), self.options.seed)  # A square, and a direction.
        m.submodules.pace = pace = Timer(self.options.pace)
        bow, hull, job = surveyor.bow, surveyor.hull, surveyor.job
        at_yours = Signal()  # Which sea is being worked on. In play, it is the automaton's turn.
        begun = Signal()  # A shot has landed.
        stirred = Signal()  # Time has passed since the deal.
        first_shot = Signal(SQUARE.size + 1)  # With its top bit set, it waits while the hidden fleet is dealt again.
        redealing = first_shot[-1]
        afloat = Mux(at_yours, self.afloat, self.enemy_afloat)
        water = Signal(WATER)
        over = begun & ((self.afloat == 0) | (self.enemy_afloat == 0))
        automatons_turn = at_yours & ~over
        at = Signal(SQUARE)  # The square that is being worked on.
        m.d.comb += at.eq(bow)
        square_is_on_board = self.square[-1]

        def report(result: Shot | Value) -> None:
            with m.If(at_yours):
                wounded = Mux(result == Shot.MISS, gunner.wounded, result == Shot.HIT)
                m.d.sync += [self.its_result.eq(result), gunner.wounded.eq(wounded)]
            with m.Else():
                m.d.sync += self.your_result.eq(result)

        def add_ships(change: int) -> None:
            m.d.sync += self.afloat.eq(self.afloat + Mux(at_yours, change, 0))
            m.d.sync += self.enemy_afloat.eq(self.enemy_afloat + Mux(at_yours, 0, change))

        def clear_game() -> None:
            progress = bow, at_yours, begun, gunner.wounded
            tallies = self.afloat, self.enemy_afloat, self.its_shots
            last_shots = self.foul, self.your_result, self.its_result, self.its_file, self.its_rank
            m.d.sync += Cat(*progress, *tallies, *last_shots).eq(0)

        with m.If(self.tick):
            m.d.sync += stirred.eq(1)

        with m.FSM() as course:
            with m.State("wipe"):  # `bow` counts through every address.
                m.d.sync += [bow.eq(bow.as_value() + 1), stirred.eq(0)]
                with m.If(bow.as_value().all()):
                    m.next = "deal"

            with m.State("deal"):  # Largest first, each anywhere that it fits: that never comes to a dead end.
                fleet_is_whole = afloat == len(FLEET)
                m.d.comb += die.throw.eq(~die.busy & ~fleet_is_whole)
                with m.If(fleet_is_whole & redealing):
                    m.d.sync += [bow.eq(first_shot), redealing.eq(0), gunner.plan.eq(die.value)]
                    m.next = "look"
                with m.Elif(fleet_is_whole):  # The hidden fleet is dealt first, and then yours.
                    m.d.sync += [at_yours.eq(~at_yours), gunner.plan.eq(die.value)]
                    with m.If(at_yours):
                        m.next = "wait"
                with m.If(die.done):
                    extras = Array(size - 1 for size in FLEET)
                    m.d.sync += [
                        Cat(bow, hull.vertical).eq(die.value),
                        hull.extra.eq(extras[afloat]),
                        job.eq(Job.FIT),
                    ]
                    m.next = "survey"

            with m.State("wait"):
                with m.If(self.new_game | (self.redeal & ~begun)):
                    clear_game()
                    m.next = "wipe"
                with m.Elif(automatons_turn & pace.done):
                    m.next = "aim"
                with m.Elif(self.square.any() & ~at_yours & ~over):
                    m.d.sync += [bow.eq(self.square), self.foul.eq(1)]  # Until it is found to be a fair shot.
                    with m.If(square_is_on_board & stirred & ~begun):
                        m.d.sync += [first_shot.eq(self.square), bow.eq(0), self.enemy_afloat.eq(0)]
                        m.next = "wipe"
                    with m.Elif(square_is_on_board):
                        m.next = "look"

            with m.State("aim"):
                m.d.comb += [gunner.run.eq(1), at.eq(gunner.at)]
                with m.If(gunner.found):
                    m.d.sync += [
                        Cat(self.its_file, self.its_rank).eq(at),
                        self.its_shots.eq(self.its_shots + 1),
                        bow.eq(at),
                    ]
                    m.next = "look"

            with m.State("look"):  # The sea answers a cycle late.
                m.next = "strike"

            with m.State("strike"):
                m.next = "wait"
                with m.If(~water.chart.shot):
                    m.d.sync += [
                        self.foul.eq(0),
                        begun.eq(1),
                        hull.eq(0),
                        job.eq(Job.FIRE),
                        surveyor.hit.eq(water.ship),
                    ]
                    report(Mux(water.ship, Shot.HIT, Shot.MISS))
                    m.next = "survey"

            with m.State("look again"):
                m.next = "find the bow"

            with m.State("find the bow"):  # Of the ship that was hit, to see whether it has sunk.
                m.d.sync += [hull.eq(water.hull), job.eq(Job.COUNT)]
                m.d.sync += bow.x.eq(bow.x - Mux(water.hull.vertical, 0, water.from_bow))
                m.d.sync += bow.y.eq(bow.y - Mux(water.hull.vertical, water.from_bow, 0))
                m.next = "survey"

            with m.State("survey"):
                m.d.comb += [surveyor.run.eq(1), at.eq(surveyor.at)]
                with m.If(surveyor.done), m.Switch(job):
                    with m.Case(Job.FIT):
                        m.d.sync += job.eq(Job.LAUNCH)
                        with m.If(surveyor.objects):
                            m.next = "deal"
                    with m.Case(Job.LAUNCH):
                        add_ships(1)
                        m.next = "deal"
                    with m.Case(Job.FIRE):
                        m.next = "look again"
                        with m.If(~surveyor.hit):
                            m.d.sync += at_yours.eq(~at_yours)
                            m.next = "wait"
                    with m.Case(Job.COUNT):
                        m.d.sync += job.eq(Job.SINK)
                        with m.If(surveyor.objects):
                            m.next = "wait"
                    with m.Default():  # Job.SINK
                        add_ships(-1)
                        report(Shot.SUNK)
                        m.next = "wait"

        waiting = course.ongoing("wait")
        wiping = course.ongoing("wipe")
        m.submodules.screen = screen = Module()  # Apart, so that a simulator that reads it leaves the rest asleep.
        for sea, grid, chosen in (yours, self.fleet, at_yours), (its, self.enemy, ~at_yours):
            on_screen = Cat(grid.column, grid.row)
            screen.d.comb += sea.at.eq(Mux(waiting, on_screen, at))
            screen.d.comb += grid.cell.eq(sea.view)
            is_wiped = wiping & (chosen | ~redealing)  # A second deal spares your fleet.
            m.d.comb += sea.write.eq(is_wiped | (surveyor.write & chosen))
            m.d.comb += sea.changed.eq(Mux(wiping, 0, surveyor.changed))
        chosen_water = Mux(at_yours, yours.water, its.water)
        screen.d.comb += water.eq(Mux(waiting, 0, chosen_water))
        m.d.comb += [
            yours.revealed.eq(1),
            its.revealed.eq(over),
            surveyor.water.eq(water),
            gunner.chart.eq(water.chart),
            die.tick.eq(self.tick),
            pace.tick.eq(self.tick),
            pace.run.eq(waiting & automatons_turn),
            self.turn.eq(player(at_yours, when=~over)),
            self.winner.eq(player(at_yours, when=over)),
            self.busy.eq(~waiting | (automatons_turn & pace.done)),
            self.ready.eq(waiting & ~automatons_turn),
        ]
        return m

    def claims(self, proof: Proof) -> None:
        claim_sensible_aim(proof)
