"""Parts, schematics' spellings, and what is refused."""

from fractions import Fraction

import pytest

from igroteka.hdl.errors import BadInput
from igroteka.hdl.relays.reader import parse_circuit
from igroteka.sim import Bench

BASE = "button SB1; make SB1 + a; relay K1 a -; selector S a - positions=4; choice mode x y;"
LATCH = "part latch set; make set + coil; make K + coil; relay K coil -; end;"


def read(text):
    return parse_circuit(text.replace(";", "\n"), "x.relay")


@pytest.mark.parametrize(
    ("label", "owner", "position", "contact"),
    [
        ("K1.1", "K1", None, 1),
        ("k1/12", "K1", None, 12),
        ("SB1.2", "SB1", None, 2),
        ("S.1", "S", 1, None),
        ("mode.Y", "mode", 1, None),
    ],
)
def test_a_contact_is_labelled_as_schematics_print_it(label, owner, position, contact):
    link = read(f"{BASE} change {label} + a -").links[-1]
    assert (link.owner, link.position, link.contact) == (owner, position, contact)


def test_diodes_and_resistors_may_have_names():
    links = read(f"{BASE} diode VD1 a b; resistor R1 b - ohms=470; diode - a").links[1:]
    assert [(link.name, link.ends, link.ohms) for link in links] == [
        ("VD1", ("a", "b"), None),
        ("R1", ("b", "-"), 470),
        ("", ("-", "a"), None),
    ]


@pytest.mark.parametrize(
    ("text", "ms"),
    [
        ("5s", 5000),
        ("5 S", 5000),
        ("0,5с", 500),
        ("1.25s", 1250),
        ("2min", 120_000),
        ("1h", 3_600_000),
        ("70000", 70_000),
    ],
)
def test_times(text, ms):
    assert read(f"relay K + - pick={text} drop=1").loads["K"].settings == {"pick": ms, "drop": 1}


@pytest.mark.parametrize(
    ("text", "ohms"), [("2.2", "2.2"), ("4k7", 4700), ("4R7", "4.7"), ("1,5 кОм", 1500), ("1M", 10**6), ("75Ω", 75)]
)
def test_ohms(text, ohms):
    assert read(f"lamp L + - ohms={text}").loads["L"].ohms == Fraction(ohms)


def test_a_port_stands_for_a_node_a_relay_a_control_or_a_position():
    circuit = read(
        BASE + "use gate g a SB1 K1 S.2 mode Out -;"
        "part gate node control relay position choice lamp return;"
        "make control node x; make relay.1 x y; make position y z; make choice.y z w; lamp lamp w return; end"
    )
    inner = circuit.links[1:]
    assert [(link.owner, link.position) for link in inner] == [("SB1", None), ("K1", None), ("S", 2), ("mode", 1)]
    assert inner[0].ends == ("a", "g_x")
    assert circuit.loads["Out"].ends == ("g_w", "-")


def test_parts_nest_and_their_names_can_be_reached_from_outside(circuit):
    pair = "part pair go; use latch one go; use latch two one_K; make two_K + x; make power x y; lamp L y -; end;"
    text = LATCH + pair + "button b key=b; switch power key=p; use pair p b; lamp probe p_two_coil -; possible p_two_K"
    assert read(text).loads["p_two_K"].instance == (("pair", "p"), ("latch", "two"))
    bench = Bench(circuit(text.replace(";", "\n")))
    bench.type("bp")
    assert [bench[name] for name in ("p_one_K", "p_two_K", "p_L", "probe")] == [1, 1, 1, 1]


def test_a_parts_own_name_hides_the_files():
    circuit = read(LATCH + "button b; relay K + -; use latch p b; part user; make K + -; end; use user u")
    assert [link.owner for link in circuit.links] == ["b", "p_K", "K"]


def test_a_claim_in_a_part_is_made_for_each_instance():
    circuit = read("part p on; lamp L + -; never on and not L; end; switch a; switch b; use p one a; use p two b")
    assert [claim.text for claim in circuit.claims] == ["never a and not one_L", "never b and not two_L"]


def doubling(levels, leaf):
    parts = [f"part p{n}; use p{n - 1} a; use p{n - 1} b; end" for n in range(1, levels + 1)]
    return ";".join([f"part p0; {leaf}; end", *parts, f"use p{levels} top"])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("part p; use p again; end; lamp L + -", ":2: part p uses itself"),
        ("part p; use q a; end; part q; use p b; end", "uses itself: .*q uses p on line 5"),
        (doubling(60, "lamp L + -"), ":244: with part p60 expanded, .* over a billion elements, and the limit is 4000"),
        (doubling(60, ""), "instances of parts, and the limit is 4000"),
        (";".join(f"part p{n}; use p{n + 1} x; end" for n in range(2000)) + ";part p2000;end;use p0 x", "levels"),
        ("part p; lamp L + -", ":1: part p has no end"),
        ("end", ":1: this end has no part"),
        ("part p; end; part p; end", ":3: part p is already defined on line 1"),
        ("part p a a; end", ":1: the port a is given twice"),
        ("part p +; end", r":1: the rail \+ cannot be a port"),
        (LATCH + "use lacth a b", ":6: there is no part lacth; did you mean latch"),
        (LATCH + "use latch a", ":6: part latch has 1 port, not 0; write it as: use latch INSTANCE set"),
        (LATCH + "button b; use latch a b; use latch a b", ":8: the instance a is already placed on line 7"),
        (LATCH + "button b; lamp a_K + -; use latch a b", ":4: in part latch, .* a_K is already used on line 7"),
        (
            LATCH + "part outer go; use latch in go; end; button start; use outer out strat",
            ":2: in part latch, used as in on line 7, in part outer, used as out on line 10: .*did you mean start",
        ),
        ("part p; lamp L feed -; end; use p a", "a_feed is used only once; .* make it a port"),
        ("part p; lamp L b_c b_c; end; part q; lamp M c -; end; use p a; use q a_b", "becomes a_b_c"),
        ("part unused; lmap L + -; end; lamp L + -", ":2: there is no element"),
        (BASE + "make К1.1 + a", ":6: .*did you mean K1. The К here is Cyrillic, and the K there is Latin"),
        (BASE + "lamp L а -", ":6: .*did you mean a. The а here is Cyrillic, and the a there is Latin"),
        (BASE + "never К1", ":6: .*Cyrillic"),
        (BASE + "make S/1 + a", "go by position"),
        (BASE + "make K1.a + a", "write K1 alone, or K1.1"),
        (BASE + "resistor R1 + a; make R1 + a", "R1 is a resistor"),
        (BASE + "diode K1 + a", "K1 is already used on line 3"),
        ("relay K + - pick=3601s", "an hour"),
        ("relay K + - pick=0.0005s", "whole milliseconds"),
        ("relay K + - on=10", "off=20 is above on=10"),
        ("relay K + - on=101", "from 1 to 100"),
        ("lamp L + - on=50", "lamp has no setting 'on'"),
        ("lamp L + - ohms=0", "above 0"),
        ("lamp L + - ohms=-5", "above 0"),
        ("lamp L + - ohms=1,500", "thousands or a fraction"),
        ("lamp L + - ohms=1m", "milliohms or megohms"),
        (BASE + "never", "never EXPRESSION"),
        (BASE + "never K1 and K2", ":6: there is no .* K2; choose from"),
        (BASE + "never K1 and (SB1", r":6: cannot read 'K1 and \(SB1'"),
        (BASE + "never K1 && SB1", "cannot read 'K1 && SB1'; use names"),
        (BASE + "never K1, SB1", "cannot read"),
        (BASE + "never S % 2", "cannot read"),
        (BASE + "never S.9", "selector S has no position '9'"),
        (BASE + "never " + "(" * 900 + "K1" + ")" * 900, "too long"),
        (BASE + "lamp settled a -; never settled", "could also mean the element settled"),
    ],
    ids=lambda value: value[-40:],
)
def test_bad_input_is_placed(text, words):
    with pytest.raises(BadInput, match=rf"^x\.relay.*{words}"):
        read(text)


def test_two_names_that_look_the_same_are_pointed_out(caplog):
    assert list(read("lamp K1 + -; lamp К1 + -").loads) == ["K1", "К1"]
    assert "x.relay:2: К1 and K1 look the same" in caplog.text
    assert "Cyrillic" in caplog.text
