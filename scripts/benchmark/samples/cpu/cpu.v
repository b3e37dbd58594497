// A 16-bit processor with eight registers and 512 words of memory, which hold both program and data.
// An instruction takes three cycles, and a load four. The program shows the primes below 256 on the LEDs.
module cpu (
    input  wire       clk,
    output reg  [7:0] leds = 0
);
    // An instruction is {opcode[3:0], a[2:0], b[2:0], n[5:0]}, where a, b and n[2:0] name registers.
    localparam [3:0]
        SET   = 0,   // a = {b, n}, as a number
        ADDI  = 1,   // a = b + n, as a number
        ADD   = 2,   // a = b + n
        SUB   = 3,   // a = b - n
        AND   = 4,   // a = b & n
        XOR   = 5,   // a = b ^ n
        SHR   = 6,   // a = b >> 1
        LOAD  = 7,   // a = memory[b]
        STORE = 8,   // memory[b] = a
        BNE   = 9,   // go to address n if a != b
        BLT   = 10,  // go to address n if a < b
        SHOW  = 11;  // leds = a

    localparam [1:0] FETCH = 0, DECODE = 1, EXECUTE = 2, FINISH_LOAD = 3;

    reg [15:0] memory [0:511];
    reg [15:0] registers [0:7];
    reg [1:0]  state = FETCH;
    reg [8:0]  pc = 0;
    reg [15:0] instruction = 0;
    reg [15:0] word = 0;  // The last one read from memory.

    wire [3:0]  opcode = instruction[15:12];
    wire [2:0]  target = instruction[11:9];
    wire [5:0]  n = instruction[5:0];
    wire [15:0] a = registers[target];
    wire [15:0] b = registers[instruction[8:6]];
    wire [15:0] c = registers[n[2:0]];

    reg [15:0] result;
    always @* begin
        case (opcode)
            SET:     result = {7'd0, instruction[8:0]};
            ADDI:    result = b + {10'd0, n};
            ADD:     result = b + c;
            SUB:     result = b - c;
            AND:     result = b & c;
            XOR:     result = b ^ c;
            SHR:     result = b >> 1;
            default: result = word;
        endcase
    end

    wire [8:0] address = state == FETCH ? pc : b[8:0];
    always @(posedge clk) begin
        if (state == EXECUTE && opcode == STORE) memory[address] <= a;
        else word <= memory[address];
    end

    always @(posedge clk) begin
        if (state == EXECUTE && opcode < LOAD || state == FINISH_LOAD) registers[target] <= result;
    end

    always @(posedge clk) begin
        case (state)
            FETCH: begin
                pc <= pc + 1;
                state <= DECODE;
            end
            DECODE: begin
                instruction <= word;
                state <= EXECUTE;
            end
            EXECUTE: begin
                state <= FETCH;
                case (opcode)
                    LOAD:    state <= FINISH_LOAD;
                    BNE:     if (a != b) pc <= {3'd0, n};
                    BLT:     if (a < b) pc <= {3'd0, n};
                    SHOW:    leds <= a[7:0];
                    default: ;
                endcase
            end
            FINISH_LOAD: state <= FETCH;
        endcase
    end

    // The sieve of Eratosthenes. The word at TABLE + k is 1 once k has been crossed out.
    localparam [2:0] ZERO = 0, ONE = 1, TABLE = 2, LIMIT = 3, ENTRY = 4, CROSSED = 5, PRIME = 6, MULTIPLE = 7;
    localparam [2:0] UNUSED = 0;
    localparam [5:0] START = 4, CLEAR = 5, TEST = 9, CROSS = 14, NEXT = 17;

    integer i;
    initial begin
        for (i = 0; i < 8; i = i + 1) registers[i] = 0;
        for (i = 20; i < 512; i = i + 1) memory[i] = 0;

        memory[0]  = {SET,   ZERO,     9'd0};
        memory[1]  = {SET,   ONE,      9'd1};
        memory[2]  = {SET,   TABLE,    9'd256};
        memory[3]  = {ADD,   LIMIT,    TABLE,    UNUSED, TABLE};
        // START
        memory[4]  = {ADDI,  ENTRY,    TABLE,    6'd0};
        // CLEAR
        memory[5]  = {STORE, ZERO,     ENTRY,    6'd0};
        memory[6]  = {ADDI,  ENTRY,    ENTRY,    6'd1};
        memory[7]  = {BLT,   ENTRY,    LIMIT,    CLEAR};
        memory[8]  = {ADDI,  ENTRY,    TABLE,    6'd2};
        // TEST
        memory[9]  = {LOAD,  CROSSED,  ENTRY,    6'd0};
        memory[10] = {BNE,   CROSSED,  ZERO,     NEXT};
        memory[11] = {SUB,   PRIME,    ENTRY,    UNUSED, TABLE};
        memory[12] = {SHOW,  PRIME,    9'd0};
        memory[13] = {ADDI,  MULTIPLE, ENTRY,    6'd0};
        // CROSS
        memory[14] = {STORE, ONE,      MULTIPLE, 6'd0};
        memory[15] = {ADD,   MULTIPLE, MULTIPLE, UNUSED, PRIME};
        memory[16] = {BLT,   MULTIPLE, LIMIT,    CROSS};
        // NEXT
        memory[17] = {ADDI,  ENTRY,    ENTRY,    6'd1};
        memory[18] = {BLT,   ENTRY,    LIMIT,    TEST};
        memory[19] = {BNE,   ONE,      ZERO,     START};
    end
endmodule
