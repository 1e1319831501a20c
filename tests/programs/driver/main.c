// Puts the three libraries to work, and prints a line for each result.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_resize.h>
#include <stb/stb_image_write.h>
#include <stb/stb_sprintf.h>

enum { WIDTH = 67, HEIGHT = 45, VALUES = WIDTH * HEIGHT * 4 };

static unsigned char picture[VALUES], file[1 << 17];
static float light[VALUES];
static int file_size;

static uint64_t random_word(void) {
  static uint64_t state = 1;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state ^ state >> 29;
}

static void show(const char *what, int number, const void *data, size_t size) {
  uint64_t hash = 0;
  for (size_t at = 0; data && at < size; at++)
    hash = (hash ^ ((const unsigned char *)data)[at]) * 1099511628211u;
  printf("%s %d: %zu bytes, %016llx\n", what, number, data ? size : 0, (unsigned long long)hash);
}

static void append(void *context, void *data, int size) {
  memcpy(file + file_size, data, size);
  file_size += size;
}

static void decode(const char *format) {
  int width = 0, height = 0, had;
  for (int channels = 1; channels <= 4; channels++) {
    void *bytes = stbi_load_from_memory(file, file_size, &width, &height, &had, channels);
    show(format, channels, bytes, width * height * channels);
    void *halves = stbi_load_16_from_memory(file, file_size, &width, &height, &had, channels);
    show(format, channels, halves, width * height * channels * 2);
    void *floats = stbi_loadf_from_memory(file, file_size, &width, &height, &had, channels);
    show(format, channels, floats, width * height * channels * 4);
  }
  int is_read = stbi_info_from_memory(file, 10, &width, &height, &had);
  printf("%s cut short: %s\n", format, is_read ? "read" : stbi_failure_reason());
  file_size = 0;
}

static void decode_images(void) {
  for (int channels = 1; channels <= 4; channels++) {
    stbi_set_flip_vertically_on_load(channels == 2);
    stbi_write_png_to_func(append, 0, WIDTH, HEIGHT, channels, picture, 0);
    decode("png");
    stbi_write_jpg_to_func(append, 0, WIDTH, HEIGHT, channels, picture, 24 * channels);
    decode("jpeg");
    stbi_write_bmp_to_func(append, 0, WIDTH, HEIGHT, channels, picture);
    decode("bmp");
    stbi_write_tga_to_func(append, 0, WIDTH, HEIGHT, channels, picture);
    decode("tga");
    stbi_write_hdr_to_func(append, 0, WIDTH, HEIGHT, channels, light);
    decode("hdr");
  }
  file_size = sprintf((char *)file, "P6 %d %d 255\n", WIDTH, HEIGHT);
  append(0, picture, WIDTH * HEIGHT * 3);
  decode("pnm");
}

static void resize_images(void) {
  static float out[150 * 150 * 4];
  for (int turn = 0; turn < 60; turn++) {
    int width = 5 + random_word() % 140, height = 5 + random_word() % 140;
    int channels = 1 + turn % 4, alpha = channels == 4 ? 3 : STBIR_ALPHA_CHANNEL_NONE;
    int edge = STBIR_EDGE_CLAMP + turn / 4 % 4, filter = turn % 6, space = turn / 3 % 2;
    int is_float = turn % 5 == 0;
    stbir_resize(is_float ? (void *)light : picture, WIDTH, HEIGHT, 0, out, width, height, 0,
                 is_float ? STBIR_TYPE_FLOAT : STBIR_TYPE_UINT8, channels, alpha, 0, edge, edge,
                 filter, filter, space, 0);
    show("resize", turn, out, width * height * channels * (is_float ? 4 : 1));
  }
}

static void format_numbers(void) {
  char text[1024];
  for (int turn = 0; turn < 300; turn++) {
    uint64_t word = random_word() >> turn % 64;
    double real = (int64_t)random_word() / (double)(word | 1);
    stbsp_snprintf(text, sizeof text, "%d %+9lld %#llx %'u %b %$d %.*f %e %g %a %-8.3s|%c",
                   (int)word, (long long)word, (long long)word, (unsigned)word, (int)word,
                   (int)word, turn % 18, real, real, real, real, "words", 'a' + turn % 26);
    puts(text);
  }
}

int main(void) {
  for (int at = 0; at < VALUES; at++) {
    picture[at] = at / 7 + (at % 200 < 90 ? 0 : random_word() % 40);
    light[at] = picture[at] / 200.0f;
  }
  decode_images();
  resize_images();
  format_numbers();
  return 0;
}
