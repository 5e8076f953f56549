// Draws an image, then takes it through PNG, JPEG and a resize.

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_PERLIN_IMPLEMENTATION
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#include <stb/stb_image.h>
#include <stb/stb_image_resize.h>
#include <stb/stb_image_write.h>
#include <stb/stb_perlin.h>

#include <cstdio>
#include <numeric>
#include <vector>

namespace {

using Bytes = std::vector<unsigned char>;
constexpr int side = 768;
constexpr int channels = 3;

Bytes drawClouds(int seed) {
  Bytes pixels;
  for (int y = 0; y < side; ++y)
    for (int x = 0; x < side; ++x)
      for (int channel = 0; channel < channels; ++channel)
        pixels.push_back(128 + 100 * stb_perlin_noise3_seed(x / 40.0F, y / 40.0F, channel * 0.4F, 0,
                                                            0, 0, seed));
  return pixels;
}

void append(void *file, void *data, int size) {
  auto &bytes = *static_cast<Bytes *>(file);
  const auto *first = static_cast<unsigned char *>(data);
  bytes.insert(bytes.end(), first, first + size);
}

Bytes decode(const Bytes &file) {
  int width = 0;
  int height = 0;
  unsigned char *data =
      stbi_load_from_memory(file.data(), file.size(), &width, &height, nullptr, channels);
  Bytes pixels(data, data + width * height * channels);
  stbi_image_free(data);
  return pixels;
}

} // namespace

int main() {
  long sum = 0;
  for (int seed = 0; seed < 4; ++seed) {
    Bytes png;
    stbi_write_png_to_func(append, &png, side, side, channels, drawClouds(seed).data(), 0);
    Bytes jpeg;
    stbi_write_jpg_to_func(append, &jpeg, side, side, channels, decode(png).data(), 95);
    Bytes small(side / 2 * side / 2 * channels);
    stbir_resize_uint8(decode(jpeg).data(), side, side, 0, small.data(), side / 2, side / 2, 0,
                       channels);
    sum = std::accumulate(small.begin(), small.end(), sum);
  }
  std::printf("%ld\n", sum);
}
