// Both edges, a ripple counter, asynchronous resets and latches.
module top(
    input clk, input [2:0] chance, input [7:0] data,
    output reg [7:0] falling, counted, partly, slow, latched, output reg [2:0] ripple = 0, output reg flag = 0
);
    initial {falling, counted, partly, slow} = 0;
    reg clear_n = 1, set = 0, open = 0;
    reg [7:0] steady = 0;
    always @(posedge clk) {clear_n, set, open, steady} <= {chance != 0, chance == 1 && clear_n, chance[2], data};

    always @(negedge clk) if (open) falling <= falling + steady;
    always @(posedge clk) ripple[0] <= ~ripple[0];
    always @(negedge ripple[0]) ripple[1] <= ~ripple[1];
    always @(negedge ripple[1]) ripple[2] <= ~ripple[2];
    always @(posedge ripple[2]) slow <= slow ^ steady;

    always @(posedge clk or negedge clear_n)
        if (!clear_n) begin counted <= 8'h5a; partly[3:0] <= 3; end
        else begin counted <= counted + 1; partly <= partly + data; end
    always @(posedge clk or negedge clear_n or posedge set)
        if (!clear_n) flag <= 0; else if (set) flag <= 1; else flag <= flag ^ data[0];

    always @* begin
        if (open) latched[3:0] = steady[3:0];
        if (!clk) latched[7:4] = ~steady[7:4];
    end
endmodule
