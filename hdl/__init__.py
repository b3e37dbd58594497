"""What goes on the chip."""
