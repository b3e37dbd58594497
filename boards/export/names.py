"""What Verilog and its simulators take for a name."""

import re

from ...hdl.errors import BadInput

DEFAULT_NAME = "machine"
LONGEST_NAME = 100  # Verilator replaces a name of 128 characters with a hash.

# Of SystemVerilog (IEEE 1800-2017), which has all of Verilog's.
_KEYWORDS = """
    accept_on alias always always_comb always_ff always_latch and assert assign assume automatic before begin bind
    bins binsof bit break buf bufif0 bufif1 byte case casex casez cell chandle checker class clocking cmos config
    const constraint context continue cover covergroup coverpoint cross deassign default defparam design disable dist
    do edge else end endcase endchecker endclass endclocking endconfig endfunction endgenerate endgroup endinterface
    endmodule endpackage endprimitive endprogram endproperty endsequence endspecify endtable endtask enum event
    eventually expect export extends extern final first_match for force foreach forever fork forkjoin function
    generate genvar global highz0 highz1 if iff ifnone ignore_bins illegal_bins implements implies import incdir
    include initial inout input inside instance int integer interconnect interface intersect join join_any join_none
    large let liblist library local localparam logic longint macromodule matches medium modport module nand negedge
    nettype new nexttime nmos nor noshowcancelled not notif0 notif1 null or output package packed parameter pmos
    posedge primitive priority program property protected pull0 pull1 pulldown pullup pulsestyle_ondetect
    pulsestyle_onevent pure rand randc randcase randsequence rcmos real realtime ref reg reject_on release repeat
    restrict return rnmos rpmos rtran rtranif0 rtranif1 s_always s_eventually s_nexttime s_until s_until_with
    scalared sequence shortint shortreal showcancelled signed small soft solve specify specparam static string strong
    strong0 strong1 struct super supply0 supply1 sync_accept_on sync_reject_on table tagged task this throughout time
    timeprecision timeunit tran tranif0 tranif1 tri tri0 tri1 triand trior trireg type typedef union unique unique0
    unsigned until until_with untyped use uwire var vectored virtual void wait wait_order wand weak weak0 weak1 while
    wildcard wire with within wor xnor xor
"""
_SIMULATOR_WORDS = ("bool", "wone", "wreal", "mailbox", "process", "semaphore", "std")  # Icarus's, then Verilator's.
RESERVED = frozenset([*_KEYWORDS.split(), *_SIMULATOR_WORDS])
_TOKEN = re.compile(r'\\\S+|"(?:\\.|[^"\\])*"|[\w$]+')  # An escaped name, a string or a word.


def check_module_name(name: str) -> None:
    if len(name) > LONGEST_NAME:
        raise BadInput(f"a module's name has at most {LONGEST_NAME} characters, not {len(name)}")
    if not re.fullmatch("[A-Za-z_][A-Za-z0-9_]*", name):
        raise BadInput(f"{name!r} cannot name a module; use Latin letters, digits and underscores, with no digit first")
    if name in RESERVED:
        raise BadInput(f"{name} cannot name a module: it is a reserved word in Verilog or its simulators")


def identifier(name: str) -> str:
    """As Verilog spells it: a reserved word is escaped."""
    return f"\\{name} " if name in RESERVED else name


def escape_simulator_words(verilog: str) -> str:
    """Yosys escapes only the standard's keywords."""

    def escaped(match: re.Match[str]) -> str:
        token = match[0]
        return identifier(token) if token in _SIMULATOR_WORDS else token

    return _TOKEN.sub(escaped, verilog)
