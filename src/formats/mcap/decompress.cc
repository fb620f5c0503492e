#include "formats/mcap/decompress.h"

#include <lz4frame.h>
#include <zstd.h>

#include <memory>
#include <new>
#include <span>
#include <vector>

#include "tagd/error.h"

namespace tagd {
namespace {

constexpr std::size_t kStepBytes = 1 << 17;

[[noreturn]] void throw_damage(const char* cause) {
  throw InputError(std::string("a chunk is damaged: ") + cause);
}

// Each step takes from the front of `input`, and returns how much of `output` it filled.

class ZstdStream {
 public:
  ZstdStream() {
    if (!context_) throw std::bad_alloc();
  }

  std::size_t step(std::string_view& input, std::span<char> output) {
    ZSTD_inBuffer from = {input.data(), input.size(), 0};
    ZSTD_outBuffer to = {output.data(), output.size(), 0};
    const std::size_t result = ZSTD_decompressStream(context_.get(), &to, &from);
    if (ZSTD_isError(result) != 0) throw_damage(ZSTD_getErrorName(result));
    input.remove_prefix(from.pos);
    return to.pos;
  }

 private:
  std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(),
                                                                   ZSTD_freeDCtx};
};

class Lz4Stream {
 public:
  Lz4Stream() {
    LZ4F_dctx* context = nullptr;
    LZ4F_createDecompressionContext(&context, LZ4F_VERSION);
    context_.reset(context);
    if (!context_) throw std::bad_alloc();
  }

  std::size_t step(std::string_view& input, std::span<char> output) {
    std::size_t taken = input.size();
    std::size_t filled = output.size();
    const std::size_t result =
        LZ4F_decompress(context_.get(), output.data(), &filled, input.data(), &taken, nullptr);
    if (LZ4F_isError(result) != 0) throw_damage(LZ4F_getErrorName(result));
    input.remove_prefix(taken);
    return filled;
  }

 private:
  std::unique_ptr<LZ4F_dctx, std::size_t (*)(LZ4F_dctx*)> context_{nullptr,
                                                                   LZ4F_freeDecompressionContext};
};

void drain(auto& stream, std::string_view input, const auto& take) {
  std::vector<char> piece(kStepBytes);
  while (true) {
    const std::size_t unread = input.size();
    const std::size_t filled = stream.step(input, piece);
    if (filled == 0 && input.size() == unread) return;
    take(std::string_view(piece.data(), filled));
  }
}

std::string collect(auto stream, std::string_view input, std::size_t limit_bytes) {
  std::string output;
  drain(stream, input, [&](std::string_view piece) {
    if (piece.size() > limit_bytes - output.size()) throw_damage("it is larger than it says");
    output += piece;
  });
  return output;
}

}  // namespace

std::string decompress(std::string_view method, std::string_view bytes, std::size_t limit_bytes) {
  return method == "zstd" ? collect(ZstdStream(), bytes, limit_bytes)
                          : collect(Lz4Stream(), bytes, limit_bytes);
}

void decompress_zstd_file(const InputFile& file,
                          const std::function<void(std::string_view)>& take) {
  ZstdStream stream;
  for (std::int64_t offset = 0; offset < file.size_bytes(); offset += kStepBytes)
    drain(stream, file.peek(offset, kStepBytes), take);
}

}  // namespace tagd
