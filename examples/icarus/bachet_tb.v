// Plays Bachet's game, taking one object at every turn, and checks that the machine wins.
//
//   igroteka export bachet bachet.v --name bachet
//   iverilog -o bachet.vvp examples/icarus/bachet_tb.v bachet.v
//   vvp bachet.vvp

`timescale 1ns / 1ps

module bachet_tb;
  localparam NONE = 0, SECOND = 2;  // Values of `winner`, from the header of bachet.v.
  localparam LONGEST_GAME_MS = 60000;

  reg clk = 0;
  reg tick = 0;
  reg [3:0] take = 0;
  wire busy, ready;
  wire [6:0] left;
  wire [1:0] winner;
  integer ms = 0;

  // Tie every unused input to 0: one that is left open reads Z.
  bachet dut (
    .clk(clk), .rst(1'b0), .tick(tick), .busy(busy), .ready(ready),
    .take(take), .more(1'b0), .fewer(1'b0), .two_players(1'b0), .new_game(1'b0),
    .left(left), .winner(winner), .lamps__row(2'd0), .lamps__column(5'd0),
    .ring__row(1'd0), .ring__column(2'd0)
  );

  always #5 clk = !clk;

  // Inputs change on the falling edge, clear of the edge on which the machine reads them.
  task await_answer;
    begin
      @(negedge clk);
      while (busy) @(negedge clk);
    end
  endtask

  // The machine counts ticks, not cycles, so its millisecond can be two cycles long.
  task await_ready;
    while (!ready) begin
      if (ms == LONGEST_GAME_MS) $fatal(1, "FAIL: the machine is not ready");
      tick = 1;
      @(negedge clk) tick = 0;
      ms = ms + 1;
      await_answer;
    end
  endtask

  task move(input [3:0] objects);
    begin
      take = objects;
      @(negedge clk) take = 0;
      await_answer;
      await_ready;
    end
  endtask

  initial begin
    $dumpfile("bachet.vcd");
    $dumpvars(0, bachet_tb);
    #1 await_answer;
    await_ready;
    while (winner == NONE) begin
      move(1);
      $display("%0d ms: %0d left", ms, left);
    end
    if (winner !== SECOND) $fatal(1, "FAIL: winner is %0d", winner);
    $display("PASS");
    $finish;
  end
endmodule
