// The loop that drives the model. CYCLE and LOG_SIZE are defined before this file.
#define EXPORT extern "C" __attribute__((visibility("default")))

// Returns null if Verilator gives up on the design.
EXPORT Vbench *make() try {
    auto context = new VerilatedContext;
    context->threads(1);
    auto chip = new Vbench(context);
    chip->eval();
    return chip;
} catch (...) {
    return nullptr;
}

// An event is three numbers: the cycle, a word of the pins, and its new value.
// Returns how many numbers were logged: -1 if the log is full, and -2 if Verilator gives up.
EXPORT int run(Vbench *chip, uint32_t cycles, const uint32_t *event, uint32_t *log, uint32_t *seen) try {
    uint32_t *in = (uint32_t *)&chip->in, *out = (uint32_t *)&chip->out;
    int logged = 0;
    for (uint32_t cycle = 0; cycle < cycles; cycle++) {
        for (; event[0] == cycle; event += 3) in[event[1]] = event[2];
        CYCLE
        for (uint32_t word = 0; word < sizeof chip->out / 4; word++) {
            if (out[word] == seen[word]) continue;
            if (logged == 3 * LOG_SIZE) return -1;
            seen[word] = out[word];
            log[logged++] = cycle;
            log[logged++] = word;
            log[logged++] = out[word];
        }
    }
    return logged;
} catch (...) {
    return -2;
}
