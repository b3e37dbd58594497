// Colour bars and a sliding square, at 640x480, from the Go Board's 25 MHz. The first button stops the square.
module bars (
    input            clk,
    input            stop,
    output reg       vga_hs = 1,
    output reg       vga_vs = 1,
    output reg [2:0] vga_r = 0,
    output reg [2:0] vga_g = 0,
    output reg [2:0] vga_b = 0
);
    reg [9:0] x = 0, y = 0;
    reg [8:0] slide = 0;

    always @(posedge clk) begin
        x <= x == 799 ? 0 : x + 1;
        if (x == 799) y <= y == 524 ? 0 : y + 1;
        if (x == 799 && y == 524 && !stop) slide <= slide + 2;
    end

    wire       visible = x < 640 && y < 480;
    wire       square = x >= slide && x < slide + 128 && y >= 176 && y < 304;
    wire [2:0] bar = x[8:6];
    wire [2:0] colour = !visible ? 0 : square ? ~bar : bar;

    always @(posedge clk) begin
        vga_hs <= !(x >= 656 && x < 752);
        vga_vs <= !(y >= 490 && y < 492);
        vga_r <= {3{colour[2]}};
        vga_g <= {3{colour[1]}};
        vga_b <= {3{colour[0]}};
    end
endmodule
