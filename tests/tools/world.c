// What generated functions run in: their globals, and callees that log all that they can reach and
// then change it. It calls each function of `functions` on the same inputs, and prints a line for
// each run with a hash of its log. With an argument, it prints the logs too.

#include <setjmp.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { RUNS = 24, SLOTS = 64, MOST_ROUNDS = 200 };
enum { STORES = 2 << 8 };
enum { RETURNED, CRASHED, ENDLESS };

// Only `words` may be used. The gap leaves every other object less aligned than 32 bytes.
typedef struct {
  _Alignas(16) uint64_t words[2];
  uint64_t gap[4];
} Object;

// The section is linked far from all else, so that a stray store cannot harm this program.
#define WORLD __attribute__((section(".world")))
WORLD Object first, second, table, stacked, cell, arguments[2], slots[SLOTS];
extern Object alias_of_first __attribute__((alias("first")));

extern const struct {
  const char *name;
  uint64_t (*code)(uint64_t, uint64_t, uint64_t, Object *, Object *);
} functions[];

// The objects that a callee knows of: those of the caller, then the slots that have escaped.
enum { ALWAYS_KNOWN = 4 };
static Object *known[ALWAYS_KNOWN + SLOTS];
static int known_count, slot_numbers[SLOTS], slots_seen, rounds;
static uint64_t log_hash;
static bool is_verbose;
static sigjmp_buf ending;

static uint64_t mix(uint64_t x) {
  x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9;
  x = (x ^ x >> 27) * 0x94D049BB133111EB;
  return x ^ x >> 31;
}

// Often small or on an edge, so that comparisons fall both ways.
static uint64_t next_value(uint64_t *state) {
  static const uint64_t edges[] = {-1, 1ul << 63, 1ul << 31, INT32_MAX, INT64_MAX, UINT32_MAX};
  uint64_t bits = mix(*state += 0x9E3779B97F4A7C15), rest = bits >> 8;
  switch (bits % 8) {
  case 0: return rest % 3;
  case 1: return rest % 33 - 16;
  case 2: return edges[rest % 6];
  default: return mix(bits);
  }
}

// Slots may change places, so the log numbers them in the order that it first sees them.
static uint64_t renumbered(uint64_t value) {
  uint64_t offset = value - (uint64_t)slots, index = offset / sizeof(Object);
  if (index >= SLOTS) return value;
  if (!slot_numbers[index]) slot_numbers[index] = ++slots_seen;
  return (uint64_t)&slots[slot_numbers[index] - 1] + offset % sizeof(Object);
}

static void note(const char *what, uint64_t value) {
  value = renumbered(value);
  log_hash = mix(log_hash ^ value) + what[0];
  if (is_verbose) printf("#   %s %#lx\n", what, value);
}

static void learn(uint64_t address) {
  uint64_t index = (address - (uint64_t)slots) / sizeof(Object);
  if (index >= SLOTS) return;
  for (int i = 0; i < known_count; i++)
    if (known[i] == &slots[index]) return;
  known[known_count++] = &slots[index];
}

static void note_objects(int count) {
  note("cell", cell.words[0]);
  for (int i = 0; i < count; i++)
    for (int word = 0; word < 2; word++) note("memory", known[i]->words[word]);
}

// Logs the arguments and all memory in reach, and changes that memory by what it has seen.
static uint64_t visit(const char *callee, uint64_t a, uint64_t b) {
  note(callee, a);
  note("and", b);
  learn(a);
  learn(b);
  learn(cell.words[0]);
  note_objects(known_count);
  uint64_t state = log_hash;
  for (int i = 0; i < known_count; i++)
    for (int word = 0; word < 2; word++) known[i]->words[word] = next_value(&state);
  cell.words[0] = (uint64_t)known[mix(state) % known_count];
  return next_value(&state);
}

void see(uint64_t a, uint64_t b) { visit("see", a, b); }

uint64_t give(uint64_t a, uint64_t b) { return visit("give", a, b); }

Object *pass(uint64_t a) {
  visit("pass", a, 0);
  return known[log_hash % 2 ? known_count - 1 : log_hash / 2 % known_count];
}

void spill(uint64_t a, double d, long x1, long x2, long x3, long x4, long x5, long x6, long x7,
           uint64_t on_stack) {
  uint64_t bits;
  memcpy(&bits, &d, sizeof bits);
  note("float", bits);
  visit("spill", a, on_stack);
}

// Follows a volatile or atomic access, or a fence.
void event(const unsigned char *address, uint64_t bytes, uint64_t kind) {
  note("event", kind);
  note("at", (uint64_t)address);
  note("size", bytes);
  // What a load gives is seen only through its uses.
  for (uint64_t i = 0; kind & STORES && i < bytes; i++) note("byte", address[i]);
}

void aligned(uint64_t address, uint64_t alignment) {
  if (address % alignment) siglongjmp(ending, CRASHED);
}

void next_round(void) {
  if (++rounds > MOST_ROUNDS) siglongjmp(ending, ENDLESS);
}

static void crash(int signal) { siglongjmp(ending, CRASHED); }

// `garbage` is what fresh slots hold.
static int run(int function, uint64_t state, int garbage) {
  static const int32_t constants[] = {1, -2, 305419896, 0};
  Object *const callers[] = {&first, &second, &arguments[0], &arguments[1]};
  Object *const all[] = {&first, &second, &arguments[0], &arguments[1], &stacked, &table, &cell};
  memset(slots, garbage, sizeof slots);
  for (int i = 0; i < 7; i++) *all[i] = (Object){{next_value(&state), next_value(&state)}};
  memcpy(table.words, constants, sizeof constants);
  memcpy(known, callers, sizeof callers);
  known_count = ALWAYS_KNOWN;
  memset(slot_numbers, 0, sizeof slot_numbers);
  slots_seen = rounds = log_hash = 0;

  uint64_t a = next_value(&state), b = next_value(&state), c = next_value(&state);
  uint64_t luck = mix(state);
  cell.words[0] = (uint64_t)callers[luck % 4];
  Object *p = callers[luck / 4 % 4], *q = callers[luck / 16 % 4];
  int end = sigsetjmp(ending, 0);
  if (end != RETURNED) return end;
  note("returns", functions[function].code(a, luck / 64 % 6 ? b : a, c, p, q));
  note_objects(ALWAYS_KNOWN);
  return RETURNED;
}

int main(int argc, char **argv) {
  is_verbose = argc > 1;
  struct sigaction action = {.sa_handler = crash, .sa_flags = SA_NODEFER};
  const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGTRAP};
  for (int i = 0; i < 4; i++) sigaction(signals[i], &action, NULL);

  for (int function = 0; functions[function].name; function++) {
    const char *name = functions[function].name;
    for (int number = 0; number < RUNS; number++) {
      // A source that reads what nothing has written gives two logs.
      bool is_source = name[0] == 's';
      uint64_t other_hash = is_source ? (run(function, mix(number), 0x5A), log_hash) : 0;
      int end = run(function, mix(number), 0xA5);
      if (end == CRASHED) printf("%s crashed\n", name);
      else if (end == ENDLESS) printf("%s endless\n", name);
      else if (is_source && other_hash != log_hash) printf("%s unsteady\n", name);
      else printf("%s %lx\n", name, log_hash);
    }
  }
}
