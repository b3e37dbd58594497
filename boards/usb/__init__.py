"""Finding a board on USB, and flashing it."""
