"""The parts that machines and the console are made of."""
