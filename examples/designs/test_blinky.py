from igroteka.sim import VirtualBoard


def test_it_blinks_once_a_second():
    with VirtualBoard("blinky.v") as board:
        board.wait(499)
        assert board["led"] == 0
        board.wait(2)
        assert board["led"] == 1
        board.wait(2000)
        assert board.edges("led") == 5


def test_it_echoes():
    with VirtualBoard("blinky.v") as board:
        board.send("hello")
        board.until(lambda: board.uart == b"hello", timeout_ms=10)
