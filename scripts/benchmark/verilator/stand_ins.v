// Cells for which Yosys has no model. Every clock source gives the bench's clock, so that a cycle is one
// period of the design's core clock. Their parameters are taken from Yosys's declarations.

module SB_PLL40_CORE (
    input REFERENCECLK, RESETB, BYPASS, EXTFEEDBACK, LATCHINPUTVALUE, SDI, SCLK,
    input [7:0] DYNAMICDELAY,
    output PLLOUTCORE, PLLOUTGLOBAL, LOCK, SDO
);
    assign PLLOUTCORE = REFERENCECLK;
    assign PLLOUTGLOBAL = REFERENCECLK;
    reg [6:0] count = 0;
    always @(posedge REFERENCECLK) if (!RESETB) count <= 0; else if (!count[6]) count <= count + 1;
    assign LOCK = RESETB && count[6];
endmodule

module SB_PLL40_PAD (
    input PACKAGEPIN, RESETB, BYPASS, EXTFEEDBACK, LATCHINPUTVALUE, SDI, SCLK,
    input [7:0] DYNAMICDELAY,
    output PLLOUTCORE, PLLOUTGLOBAL, LOCK, SDO
);
    assign PLLOUTCORE = PACKAGEPIN;
    assign PLLOUTGLOBAL = PACKAGEPIN;
    reg [6:0] count = 0;
    always @(posedge PACKAGEPIN) if (!RESETB) count <= 0; else if (!count[6]) count <= count + 1;
    assign LOCK = RESETB && count[6];
endmodule

// In source the oscillators reach up for the clock. Yosys cannot do that, so its script connects `bench_clock`.
`ifdef VERILATOR
`define CORE_CLOCK bench.bench_clock
`else
`define CORE_CLOCK bench_clock
`endif

module SB_HFOSC (
    input CLKHFPU, CLKHFEN, TRIM0, TRIM1, TRIM2, TRIM3, TRIM4, TRIM5, TRIM6, TRIM7, TRIM8, TRIM9, bench_clock,
    output CLKHF
);
    assign CLKHF = `CORE_CLOCK;
endmodule

module SB_LFOSC (
    input CLKLFPU, CLKLFEN, bench_clock,
    output CLKLF
);
    assign CLKLF = `CORE_CLOCK;
endmodule

// A pin sinks its LED's current, so it is low while the LED is lit. Otherwise the LED pulls it up.
module SB_RGBA_DRV (
    input CURREN, RGBLEDEN, RGB0PWM, RGB1PWM, RGB2PWM,
    output RGB0, RGB1, RGB2
);
    assign RGB0 = !(CURREN && RGBLEDEN && RGB0PWM);
    assign RGB1 = !(CURREN && RGBLEDEN && RGB1PWM);
    assign RGB2 = !(CURREN && RGBLEDEN && RGB2PWM);
endmodule

// It takes the place of each table of a ring oscillator.
module RING_LUT4 (
    output O,
    input I0, I1, I2, I3
);
    parameter [15:0] LUT_INIT = 0;
    assign O = 0;
endmodule

module SB_WARMBOOT (
    input BOOT, S0, S1
);
endmodule
