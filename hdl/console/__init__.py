"""Between a serial line and a machine: key decoder and cabinet, queue and screen printer."""
