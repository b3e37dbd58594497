"""From a machine to a flashed board."""
