"""Real lamps and switches: which goes where, the logic that serves them, and the sheet that shows how."""
