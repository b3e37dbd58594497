// Blinks once a second, and sends back whatever comes on the serial line.
module blinky #(parameter HALF_PERIOD = 6_000_000) (
    input      clk,  // 12 MHz
    output reg led = 0,
    input      rx,
    output     tx
);
    reg [22:0] count = 0;

    always @(posedge clk)
        if (count == HALF_PERIOD - 1) begin
            count <= 0;
            led <= !led;
        end else
            count <= count + 1;

    assign tx = rx;
endmodule
