#include "tests/detect/gpu_jpeg.h"

#include <optional>

#include "kernels/jpeg/decoder.cuh"

namespace tagd {

LumaDecoder make_gpu_luma_decoder() {
  struct State {
    gpu::Stream stream = gpu::make_stream();
    jpeg::Packer packer;
    std::optional<jpeg::GpuDecoder> decoder;
  };
  return [state = std::make_shared<State>()](std::span<const std::uint8_t> bytes) {
    auto& [stream, packer, decoder] = *state;
    packer.open(bytes);
    if (!decoder || !decoder->suits(packer)) decoder.emplace(packer, stream.get());
    decoder->upload(packer);
    GrayImage image = GrayImage::filled(packer.width(), packer.height(), 0);
    const gpu::DeviceMemory gray = gpu::make_device_memory(image.pixels.size());
    decoder->enqueue_decoding(static_cast<std::uint8_t*>(gray.get()));
    gpu::check(cudaStreamSynchronize(stream.get()), "decoding");
    std::ignore = decoder->checked_time_ms();
    gpu::check(cudaMemcpy(image.pixels.data(), gray.get(), image.pixels.size(), cudaMemcpyDefault),
               "fetching the pixels");
    return image;
  };
}

}  // namespace tagd
