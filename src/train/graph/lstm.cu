// One step of both directions of an LSTM layer; a thread has one unit of one lane.

struct Place {
    int direction, lane, unit, row, earlier_row;
    bool inside, first;
};

__device__ Place place(int turn, int steps, int lanes, int hidden) {
    int index = blockIdx.x * blockDim.x + threadIdx.x;
    Place p;
    p.unit = index % hidden;
    p.lane = index / hidden % lanes;
    p.direction = index / hidden / lanes;
    p.row = (p.direction ? steps - 1 - turn : turn) * lanes + p.lane;
    p.earlier_row = p.direction ? p.row + lanes : p.row - lanes;
    p.inside = p.direction < 2;
    p.first = turn == 0;
    return p;
}

__device__ float sigmoid(float x) { return 1.f / (1.f + __expf(-x)); }

// gates: the input's map, replaced by the activations. memory and out: [row][direction][unit].
extern "C" __global__ void forward(float *gates_0, float *gates_1, const float *live, float *memory,
                                   const float *from_state, const float *bias, float *state, float *out,
                                   int turn, int steps, int lanes, int hidden) {
    Place p = place(turn, steps, lanes, hidden);
    if (!p.inside) return;
    float *gates = (p.direction ? gates_1 : gates_0) + (size_t)p.row * 4 * hidden + p.unit;
    int slot = p.direction * lanes + p.lane, column = p.direction * hidden + p.unit;
    float a[4];
    for (int k = 0; k < 4; k++) {
        float sum = gates[k * hidden] + from_state[(slot * 4 + k) * hidden + p.unit]
            + bias[(p.direction * 4 + k) * hidden + p.unit];
        a[k] = gates[k * hidden] = k == 2 ? tanhf(sum) : sigmoid(sum);
    }
    float before = p.first ? 0.f : memory[(size_t)p.earlier_row * 2 * hidden + column];
    float after = live[p.row] * (a[1] * before + a[0] * a[2]);
    memory[(size_t)p.row * 2 * hidden + column] = after;
    out[(size_t)p.row * 2 * hidden + column] = state[slot * hidden + p.unit] = a[3] * tanhf(after);
}

// gates: the activations, replaced by their gradient, which d_step gets too.
extern "C" __global__ void backward(float *gates_0, float *gates_1, const float *live, const float *memory,
                                    const float *d_state, const float *d_out, float *d_memory, float *d_step,
                                    int turn, int steps, int lanes, int hidden) {
    Place p = place(turn, steps, lanes, hidden);
    if (!p.inside) return;
    float *gates = (p.direction ? gates_1 : gates_0) + (size_t)p.row * 4 * hidden + p.unit;
    int slot = p.direction * lanes + p.lane, column = p.direction * hidden + p.unit;
    float i = gates[0], f = gates[hidden], g = gates[2 * hidden], o = gates[3 * hidden];
    float before = p.first ? 0.f : memory[(size_t)p.earlier_row * 2 * hidden + column];
    float squashed = tanhf(memory[(size_t)p.row * 2 * hidden + column]);
    float d_h = live[p.row] * (d_state[slot * hidden + p.unit] + d_out[(size_t)p.row * 2 * hidden + column]);
    float d_c = live[p.row] * d_memory[slot * hidden + p.unit] + d_h * o * (1.f - squashed * squashed);
    float d[4] = {d_c * g * i * (1.f - i), d_c * before * f * (1.f - f), d_c * i * (1.f - g * g),
                  d_h * squashed * o * (1.f - o)};
    for (int k = 0; k < 4; k++) gates[k * hidden] = d_step[(slot * 4 + k) * hidden + p.unit] = d[k];
    d_memory[slot * hidden + p.unit] = d_c * f;
}
