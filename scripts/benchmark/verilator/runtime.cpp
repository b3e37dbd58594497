// Verilator's own library. A design's messages go to standard error, and a fatal one does not end Python.
#define VL_PRINTF(...) fprintf(stderr, __VA_ARGS__)
#define VL_USER_FATAL

#include "verilated.cpp"
#include "verilated_dpi.cpp"
#include "verilated_threads.cpp"

void vl_fatal(const char *, int, const char *, const char *message) {
    fprintf(stderr, "Verilator: %s\n", message);
    throw message;
}
