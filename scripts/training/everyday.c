// Everyday C, for the compiler to learn from what gisel mostly does. Nothing runs it.
// `record.sh` makes `everyday.mir.gz` of it.

typedef unsigned char byte;
typedef unsigned long size;

void *allocate(size bytes);
void release(void *block);
int complain(const char *what, int where);
int refill(void *source, byte *into, int most);
float root(float x);

typedef struct {
  const byte *at, *end;
  void *source;
  unsigned bits;
  int count, line, failed;
  byte room[256];
} Reader;

static int next_byte(Reader *r) {
  if (r->at == r->end) {
    int got = r->source ? refill(r->source, r->room, sizeof r->room) : 0;
    if (got <= 0) return r->failed = 1, 0;
    r->at = r->room;
    r->end = r->room + got;
  }
  return *r->at++;
}

static unsigned next_bits(Reader *r, int wanted) {
  for (; r->count < wanted; r->count += 8) r->bits |= (unsigned)next_byte(r) << r->count;
  unsigned value = r->bits & ((1u << wanted) - 1);
  r->bits >>= wanted;
  r->count -= wanted;
  return value;
}

typedef struct {
  int rate, channels, frames;
  short *samples;
} Sound;

static const short steps[8] = {7, 13, 28, 60, 130, 279, 598, 1282};

int read_sound(Reader *r, Sound *sound) {
  if (next_byte(r) != 'S' || next_byte(r) != 'N') return complain("no sound", 0);
  sound->rate = next_bits(r, 18);
  sound->channels = next_bits(r, 2) + 1;
  sound->frames = next_bits(r, 20);
  if (r->failed || sound->rate < 8000) return complain("bad header", sound->rate);
  sound->samples = allocate((size)sound->frames * sound->channels * sizeof(short));
  if (!sound->samples) return complain("no memory", sound->frames);
  for (int channel = 0; channel < sound->channels; channel++) {
    int level = 0, step = 0;
    for (int frame = 0; frame < sound->frames && !r->failed; frame++) {
      int code = next_bits(r, 4), change = steps[step] * (code & 7) / 4;
      level += code & 8 ? -change : change;
      level = level > 32767 ? 32767 : level < -32768 ? -32768 : level;
      step += (code & 7) > 3 ? step < 7 : -(step > 0);
      sound->samples[frame * sound->channels + channel] = level;
    }
  }
  if (r->failed) release(sound->samples);
  return !r->failed;
}

typedef struct Entry {
  struct Entry *next;
  const char *name;
  unsigned hash;
  long value;
} Entry;

typedef struct {
  Entry **buckets;
  int bucket_count, entry_count;
} Table;

static int grow(Table *table) {
  int count = table->bucket_count ? 2 * table->bucket_count : 16;
  Entry **buckets = allocate(count * sizeof *buckets);
  if (!buckets) return complain("no memory", count);
  for (int i = 0; i < count; i++) buckets[i] = 0;
  for (int i = 0; i < table->bucket_count; i++)
    for (Entry *entry = table->buckets[i], *next; entry; entry = next) {
      next = entry->next;
      entry->next = buckets[entry->hash % count];
      buckets[entry->hash % count] = entry;
    }
  release(table->buckets);
  table->buckets = buckets;
  table->bucket_count = count;
  return 1;
}

Entry *look_up(Table *table, const char *name) {
  unsigned hash = 5381;
  for (const char *c = name; *c; c++) hash = hash * 33 ^ (byte)*c;
  if (table->entry_count >= table->bucket_count && !grow(table)) return 0;
  Entry **bucket = &table->buckets[hash % table->bucket_count];
  for (Entry *entry = *bucket; entry; entry = entry->next) {
    int i = 0;
    while (entry->hash == hash && name[i] && name[i] == entry->name[i]) i++;
    if (name[i] == entry->name[i]) return entry;
  }
  Entry *entry = allocate(sizeof *entry);
  if (!entry) return 0;
  *entry = (Entry){*bucket, name, hash, 0};
  table->entry_count++;
  return *bucket = entry;
}

long calculate(Reader *r, Table *names) {
  long stack[32];
  int top = 0;
  for (int c = next_byte(r); !r->failed; c = next_byte(r)) {
    if (top == 32) return complain("too deep", r->line);
    if (c >= '0' && c <= '9') {
      for (stack[top] = 0; c >= '0' && c <= '9'; c = next_byte(r))
        stack[top] = stack[top] * 10 + c - '0';
      top++;
    } else if (c == '\n' || c == ' ') {
      r->line += c == '\n';
    } else if (top < 2) {
      return complain("too few operands", r->line);
    } else {
      long b = stack[--top], *a = &stack[top - 1];
      switch (c) {
        case '+': *a += b; break;
        case '-': *a -= b; break;
        case '*': *a *= b; break;
        case '/': *a = b ? *a / b : complain("no divisor", r->line); break;
        case '&': *a &= b; break;
        case '<': *a <<= b & 63; break;
        case '=': look_up(names, "last")->value = *a == b; break;
        default: return complain("no such operator", c);
      }
    }
  }
  return top ? stack[top - 1] : 0;
}

int write_number(char *out, long value, int base, int width) {
  char digits[64];
  int count = 0, length = 0;
  size rest = value < 0 ? -(size)value : value;
  do digits[count++] = "0123456789abcdef"[rest % base];
  while (rest /= base);
  while (width-- > count + (value < 0)) out[length++] = ' ';
  if (value < 0) out[length++] = '-';
  while (count) out[length++] = digits[--count];
  out[length] = 0;
  return length;
}

typedef struct {
  float x, y, speed_x, speed_y, mass;
  unsigned short age;
  byte colour[3];
} Particle;

void attract(Particle *all, int count, float time) {
  for (Particle *p = all; p < all + count; p++) {
    for (Particle *q = all; q < all + count; q++) {
      float dx = q->x - p->x, dy = q->y - p->y, distance = root(dx * dx + dy * dy);
      if (distance < 0.01f) continue;
      p->speed_x += dx * q->mass * time / distance;
      p->speed_y += dy * q->mass * time / distance;
    }
    p->x += p->speed_x * time;
    p->y += p->speed_y * time;
    if (++p->age % 16 == 0) p->colour[0] = (byte)(p->colour[0] * 0.9f);
  }
}

void draw(byte *pixels, int width, int height, const Particle *all, int count, int opacity) {
  for (int i = 0; i < count; i++) {
    int x = (int)all[i].x, y = (int)all[i].y;
    if (x < 0 || y < 0 || x >= width || y >= height) continue;
    byte *pixel = pixels + 3 * (y * width + x);
    for (int c = 0; c < 3; c++)
      pixel[c] = (all[i].colour[c] * opacity + pixel[c] * (256 - opacity) + 128) >> 8;
  }
}

void sort_by_age(Particle **all, int count) {
  while (count > 1) {
    int low = 0, high = count - 1, middle = all[count / 2]->age;
    while (low <= high) {
      while (all[low]->age < middle) low++;
      while (all[high]->age > middle) high--;
      if (low > high) break;
      Particle *first = all[low];
      all[low++] = all[high];
      all[high--] = first;
    }
    sort_by_age(all, high + 1);
    all += low;
    count -= low;
  }
}
