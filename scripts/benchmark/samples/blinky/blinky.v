// Five LEDs count in binary, about six times a second.
module blinky (
    input  wire       clk,
    output wire [4:0] leds
);
    reg [25:0] count = 0;

    always @(posedge clk) count <= count + 1;

    assign leds = count[25:21];
endmodule
