"""The monitor, against pictures that are known by construction."""

import numpy as np
import pytest
from PIL import Image

from igroteka.hdl.errors import BadInput, Failure
from igroteka.sim import VirtualBoard
from igroteka.sim.virtual_board.monitor import Monitor
from igroteka.sim.virtual_board.video_pins import find_video_pins, missing_roles
from tests.command import call
from tests.support import ROOT, assert_refused

DESIGNS = ROOT / "examples/designs"
BARS = [DESIGNS / "bars.v", "--pcf", DESIGNS / "bars.pcf", "--board", "nandland-go"]

# Visible, front porch, sync pulse and back porch: across, then down.
VGA = (640, 16, 96, 48), (480, 10, 2, 33)
SVGA = (800, 40, 128, 88), (600, 1, 4, 23)
HOME_MADE = (640, 18, 92, 51), (480, 11, 2, 31)
PANEL = (480, 2, 41, 2), (272, 2, 10, 2)


class Signal(dict):
    """Stands in for a board that shows `pictures`, with two bits a colour, from the first one's top left corner."""

    def __init__(self, pictures, timing, *, cycles=1, positive=False, de=False, aligned=False):
        super().__init__(dict.fromkeys(["r[0]", "r[1]", "g[0]", "g[1]", "b[0]", "b[1]", "hs", "vs", "de"][: 8 + de]))
        (width, h_front, h_sync, _), (height, v_front, v_sync, _) = timing
        columns, lines = map(sum, timing)
        frames = np.zeros((len(pictures), lines, columns), np.uint64)
        frames[:, :height, :width] = pictures @ [1, 4, 16] + 256 * de
        frames[:, :, width + h_front : width + h_front + h_sync] |= 64
        words = frames.reshape(len(pictures), -1)
        vsync = (height + v_front) * columns - aligned * (columns - width - h_front)
        words[:, vsync : vsync + v_sync * columns] |= 128
        words = words.ravel() ^ np.uint64(0 if positive else 192)
        changes = np.flatnonzero(np.diff(words, prepend=~words[0]))
        self.cycles, self.words = np.ceil(changes * cycles).astype(np.int64), words[changes]
        self.hz = columns * lines * 60 * cycles

    def watch(self, pins, listener):
        self.listener = listener
        self.values = sum((self.words >> list(self).index(pin) & 1) << bit for bit, pin in enumerate(pins))

    def play(self):
        for cycles, values in zip(np.array_split(self.cycles, 23), np.array_split(self.values, 23), strict=True):
            self.listener(cycles, values, cycles[-1])


def noise(timing, frames=3):
    return np.random.default_rng(1).integers(4, size=(frames, timing[1][0], timing[0][0], 3))


def seen(pictures, timing, **how):
    signal = Signal(pictures, timing, **how)
    monitor = Monitor(signal)
    signal.play()
    return monitor.frame()


@pytest.mark.parametrize(
    ("timing", "how"),
    [
        (VGA, {}),
        (VGA, {"cycles": 4, "aligned": True}),
        (VGA, {"cycles": 100 / 25.175}),
        (VGA, {"cycles": 2, "de": True}),
        (SVGA, {"positive": True}),
        (HOME_MADE, {}),
        (PANEL, {"cycles": 3, "de": True}),
    ],
)
def test_every_pixel_of_the_last_frame(timing, how):
    pictures = noise(timing)
    assert np.array_equal(seen(pictures, timing, **how), pictures[-1] * 85)


@pytest.mark.parametrize("how", [{}, {"aligned": True}, {"de": True}, {"positive": True, "cycles": 2}])
def test_a_lone_dot_is_in_its_place(how):
    pictures = np.zeros((2, 480, 640, 3), int)
    pictures[:, 100, 200] = 3, 2, 1
    assert np.array_equal(seen(pictures, VGA, **how), pictures[-1] * 85)


def test_an_unknown_mode_is_shown_whole():
    timing = (64, 4, 8, 4), (48, 2, 2, 8)
    pictures = noise(timing)
    assert np.array_equal(seen(pictures, timing)[9:57, 12:76], pictures[-1] * 85)


def test_one_pulse_is_not_a_frame():
    assert seen(noise(VGA, frames=1), VGA) is None


@pytest.mark.parametrize(
    ("names", "red"),
    [
        ("o_VGA_HSync o_VGA_VSync o_VGA_Red_1 o_VGA_Red_0 o_VGA_Grn_0 o_LED_1", "o_VGA_Red_0 o_VGA_Red_1"),
        ("dvi_hsync dvi_vsync dvi_r[10] dvi_r[2] led_r r", "dvi_r[2] dvi_r[10]"),
        ("vga_0__hs__io vga_0__vs__io vga_0__r__io[0] rgb_led_0__r__io", "vga_0__r__io[0]"),
        ("LEDR_N led_red h_sync v_sync VGA_R0 VGA_R1", "VGA_R0 VGA_R1"),
        ("vgaHS vgaVS vgaRed", "vgaRed"),
        ("hsync_n vsync_n red_o", "red_o"),
        ("hs vs rgb[0] rgb[1] rgb[2]", "rgb[2]"),
    ],
)
def test_the_usual_names(names, red):
    found = find_video_pins(names.split(), {})
    assert not missing_roles(found)
    assert found["red"] == red.split()


def test_leds_are_not_colours():
    assert missing_roles(find_video_pins(["hs", "vs", "led_r", "LEDG", "rgb_led[0]"], {})) == ["colours"]


def test_named_pins():
    pins = ["a", "b", "c", "d", "bus[0]", "bus[1]", "vs"]
    found = find_video_pins(pins, {"hsync": "a", "red": "c+d", "blue": "bus"})
    assert found == {"hsync": ["a"], "vsync": ["vs"], "red": ["d", "c"], "blue": ["bus[0]", "bus[1]"]}
    for wrong, words in [({"hsinc": "a"}, "mean hsync"), ({"red": "z"}, "no pin 'z'"), ({"de": "bus"}, "one pin")]:
        with pytest.raises(BadInput, match=words):
            find_video_pins(pins, wrong)


def bars(slide):
    y, x = np.mgrid[:480, :640]
    square = (x >= slide) & (x < slide + 128) & (y >= 176) & (y < 304)
    colour = (x // 64) ^ (square * 7)
    return np.stack([colour >> bit & 1 for bit in (2, 1, 0)], axis=2) * 255


def test_a_design_on_the_board(tmp_path):
    path = tmp_path / "bars.png"
    path.write_text("mine")
    with VirtualBoard(DESIGNS / "bars.v", pcf=DESIGNS / "bars.pcf", board="nandland-go") as board:
        monitor = Monitor(board)
        with pytest.raises(Failure, match="vga_vs has not pulsed twice"):
            monitor.save(path)
        for slide in (2, 6):
            board.wait(34)
            monitor.save(path)
            with Image.open(path) as image:
                image.verify()
            with Image.open(path) as image:
                assert np.array_equal(image, bars(slide))
    assert sorted(file.name for file in tmp_path.iterdir()) == ["bars.png", "bars.png.bak"]
    assert (tmp_path / "bars.png.bak").read_text() == "mine"


def test_any_names_will_do_on_the_boards_own_socket(tmp_path):
    for name in ("bars.v", "bars.pcf"):
        (tmp_path / name).write_text((DESIGNS / name).read_text().replace("vga_", "wire"))
    with VirtualBoard(tmp_path / "bars.v", board="nandland-go") as board:
        monitor = Monitor.find(board)
        board.wait(34)
        assert np.array_equal(monitor.frame(), bars(2))


def test_the_command(tmp_path):
    done = call("run", *BARS, "--ms", 40, "--picture", tmp_path / "a.png", "--monitor", "red=vga_b,blue=vga_r")
    assert done.returncode == 0, done.stderr
    with Image.open(tmp_path / "a.png") as image:
        assert np.array_equal(image, bars(2)[..., ::-1])


def test_a_design_without_a_picture_is_refused(tmp_path):
    blinky = [DESIGNS / "blinky.v", "--pcf", DESIGNS / "blinky.pcf"]
    assert_refused(call("run", *blinky, "--ms", 1, "--picture", tmp_path / "a.png"), 2, "hsync", "--monitor")
