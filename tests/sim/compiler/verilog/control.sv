// Branches of every kind, blocking assignments, functions and generated submodules.
module lane #(parameter WIDTH = 4) (input logic clk, enable, input logic signed [3:0] step, output logic signed [WIDTH-1:0] total);
    initial total = -3;
    always_ff @(posedge clk) if (enable) total <= total + step;
endmodule

module top(
    input logic clk, input logic [3:0] op, input logic [7:0] data,
    output logic [7:0] result, chained, segments, scattered, output logic [1:0] phase, first,
    output logic [3:0] ones, output logic [15:0] totals
);
    typedef enum logic [1:0] {IDLE, LOAD, WORK, DONE} state_t;
    state_t state = IDLE;
    assign phase = state;

    function automatic [3:0] count_ones(input [7:0] word);
        count_ones = 0;
        for (int i = 0; i < 8; i++) if (word[i]) count_ones = count_ones + 1;
    endfunction
    assign ones = count_ones(data);

    initial {result, chained, scattered} = 0;
    always @(posedge clk) begin
        case (state)
            IDLE: if (op[0]) state <= LOAD;
            LOAD: begin result <= data; state <= WORK; end
            WORK: casez (op)
                4'b1??1: result[3:0] <= data[7:4];
                4'b01?0, 4'b0001: {result[0], result[7:5]} <= data[3:0];
                4'b0000: state <= DONE;
                default: result <= result - 1;
            endcase
            DONE: state <= IDLE;
        endcase
        if (op == 15) result[7] <= 0;
        chained = chained + data;
        if (op[1]) chained[3:0] = chained[7:4];
        if (op[2]) chained = ~chained;
        scattered[op[2:0]] <= data[0];
    end

    always @* case (1'b1)
        op[0]: first = 0;
        op[1]: first = 1;
        data == 7: first = 2;
        default: first = 3;
    endcase

    always @* case (op)
        0: segments = 8'h3f; 1: segments = 8'h06; 2: segments = 8'h5b; 3: segments = 8'h4f; 4: segments = 8'h66;
        5: segments = 8'h6d; 6: segments = 8'h7d; 7: segments = 8'h07; 8: segments = 8'h7f; 9: segments = 8'h6f;
        default: segments = 8'hxx;
    endcase

    for (genvar i = 0; i < 2; i++) begin : lanes
        lane #(6 + 2 * i) lane(clk, op[i], data[4 * i +: 4], totals[8 * i +: 8]);
    end
endmodule
