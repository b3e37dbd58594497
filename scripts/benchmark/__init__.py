"""Measures the product beside its rivals. It needs Verilator and a C++ compiler."""
