// Every operator, signed and not, in contexts that are narrower and wider than its operands.
module top(
    input clk, input [7:0] a, input [4:0] b, input [2:0] n, input [63:0] w,
    output [15:0] sum, signed_sum, product, signed_product, negated, inverted, bitwise,
    output [11:0] quotient, remainder, signed_quotient, signed_remainder, power, signed_power,
    output [11:0] left, signed_left, right, logical_right, arithmetic_right, fixed_right,
    output [3:0] narrow_right, upward, downward, offset, output below_zero,
    output [13:0] comparisons, output [8:0] reductions, output [63:0] wide_product, wide_quotient, wide_shifted
);
    wire signed [7:0] sa = a;
    wire signed [4:0] sb = b;
    wire signed [2:0] sn = n;
    wire [0:15] reversed = w[15:0];
    wire [19:4] raised = w[15:0];
    wire [3:-4] centred = a;
    wire [127:0] long = {w, ~w} * {a, w};
    wire signed [99:0] signed_long = long[99:0];

    assign sum = a + sb - n, signed_sum = sa + sb - sn, product = a * b, signed_product = sa * sb;
    assign negated = -sa, inverted = ~sb, bitwise = (sa & sb | +sn) ^ (sa ~^ sn);
    assign quotient = a / b, remainder = a % b, signed_quotient = sa / sb, signed_remainder = sa % sb;
    assign power = a ** n, signed_power = sn ** sb;
    assign left = a << b, signed_left = sa <<< n, right = a >>> n, logical_right = sa >> n;
    assign arithmetic_right = sa >>> b, fixed_right = sa >>> 3, narrow_right = sa >>> n;
    assign upward = w[b +: 4], downward = reversed[n +: 4], offset = raised[n + 7 -: 4], below_zero = centred[sn];
    assign comparisons = {
        a < b, a <= b, a > b, a >= b, sa < sb, sa <= sb, sa > sb, sa >= sb,
        sn == sb, sn != sb, n === b, n !== b, sa < b, sa > -100
    };
    assign reductions = {&n, |n, ^a, ~&n, ~|n, ~^a, !n, n && b, n || a[0]};
    assign wide_product = long[127:64], wide_quotient = signed_long / $signed(w[39:0]), wide_shifted = signed_long >>> a;
endmodule
