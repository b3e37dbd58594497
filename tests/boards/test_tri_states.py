"""A z in Verilog reaches the pin, in the source and in the bitstream alike."""

from pathlib import Path

import pytest

from igroteka.boards.catalogue import BOARDS
from igroteka.boards.toolchain.project import open_project
from igroteka.sim import VirtualBoard

SOURCE = """
module driver(input enable, level, output line); assign line = enable ? level : 'bz; endmodule
module top(input clk, output drain, nested, shared, word, output [1:0] wide, output reg cased, inout line, output seen);
    reg [1:0] count = 0, table_ [0:3];
    initial begin table_[0] = 1; table_[1] = 0; table_[2] = 0; table_[3] = 1; end
    always @(posedge clk) count <= count + 1;
    assign drain = count[0] ? 1'bz : 0;
    assign wide = count[0] ? 2 : 2'bz;
    assign nested = count[0] ? 1'b1 : count[1] ? 1'bz : 1'b0;
    always @* case (count) 0: cased = 1; 1: cased = 1'bz; default: cased = count[0]; endcase
    driver first(count == 0, 1'b1, shared), second(count == 2, 1'b0, shared);
    assign word = table_[count];
    assign line = count[1] ? 0 : 1'bz;
    assign seen = count[0] ? line : 0;
endmodule
"""
# At counts 0 to 3.
LEVELS = {"drain": "0z0z", "wide[0]": "z0z0", "wide[1]": "z1z1", "nested": "01z1", "cased": "1z01", "shared": "1z0z"}
LEVELS |= {"word": "1001", "line": "zz00", "seen": "0100"}


@pytest.mark.parametrize("form", ["rtl", "gates", "bitstream"])
def test_every_z_floats_its_pin(form, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("top.v").write_text(SOURCE)
    pins = "".join(f"set_io -pullup yes {port} {pin}\n" for pin, port in enumerate(LEVELS, 112) if port != "seen")
    Path("top.pcf").write_text(f"set_io clk 21\nset_io seen 99\n{pins}")
    if form == "bitstream":
        Path("top.bin").write_bytes(open_project(["top.v"], BOARDS["icestick"]).build().bitstream)
        board = VirtualBoard("top.bin", pcf="top.pcf")
    else:
        board = VirtualBoard("top.v", engine=form)
    levels = dict.fromkeys(LEVELS, "")
    for _ in range(4):
        for port in levels:
            levels[port] += str(board[port])
        board.step()
    assert levels == LEVELS
