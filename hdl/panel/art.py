"""Shapes for a `Look` on the web page: SVG paths in a box of 10 by 10."""


def disc(radius: float, x: float = 5, y: float = 5) -> str:
    return f"M{x - radius:g} {y}a{radius} {radius} 0 1 0 {2 * radius} 0a{radius} {radius} 0 1 0 {-2 * radius} 0z"


BLOCK = "M-.4 -.4h10.8v10.8h-10.8z"  # It overlaps its neighbours, so that a wall has no seams.
DOT, BALL = disc(1), disc(3.2)
RING = disc(3.6) + disc(2.4)
CROSS = "M1.4 2.4l1-1L5 4l2.6-2.6l1 1L6 5l2.6 2.6l-1 1L5 6L2.4 8.6l-1-1L4 5z"
BURST = "M5 .3l1 2.6l2.5-1.3L7.3 4l2.5 1l-2.5 1l1.2 2.4L6 7.1L5 9.7L4 7.1L1.5 8.4L2.7 6L.2 5l2.5-1L1.5 1.6L4 2.9z"
