// Byte enables, two ports that may write one word, a depth that is no power of two, and a first address that is not 0.
module top(
    input clk, input [2:0] a, b, input [3:0] enables, input [31:0] data,
    output reg [31:0] old_word, output [31:0] new_word, output [7:0] contested, raised, looked_up, output [63:0] long_end
);
    reg [31:0] words [0:7];
    reg [7:0] shared [0:4], high [5:12], squares [0:7];
    reg [99:0] long [0:3];
    reg [2:0] held = 0;
    integer i;
    initial for (i = 0; i < 8; i = i + 1) squares[i] = i * i;
    initial squares[3][7:4] = 9;

    always @(posedge clk) begin
        for (i = 0; i < 4; i = i + 1) if (enables[i]) words[a][8 * i +: 8] <= data[8 * i +: 8];
        old_word <= words[b];
        held <= b;
        if (enables[0]) shared[a] <= data[7:0];
        if (enables[1]) shared[b][5:2] <= data[11:8];
        if (enables[2]) long[a[1:0]] <= {data, ~data, data, enables};
    end
    always @(negedge clk) if (enables[3]) high[a + 5] <= old_word[7:0];

    assign new_word = words[held], contested = shared[data[31:29]], raised = high[b + 5];
    assign looked_up = squares[a], long_end = long[b[1:0]][99:36];
endmodule
