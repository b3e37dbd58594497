// Words that depend on themselves, though none of their bits does.
module top(input clk, cin, input [7:0] a, b, output [7:0] carry, binary, masked, swapped, output [63:0] far);
    wire [99:0] long = {long[98:0], cin} ^ {13{a}};
    assign carry = {a[6:0] & carry[6:0] | b[6:0], cin};
    assign binary = a ^ binary >> 1;
    assign masked = (masked << 1 & 8'h0f | masked >> 1 & 8'h70) ^ a;
    assign swapped = cin ? {swapped[3:0], a[3:0]} : {~swapped[3:0], b[3:0]};
    assign far = long[99:36];
endmodule
