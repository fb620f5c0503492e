#pragma once

#include <cstdio>
#include <memory>

namespace tagd {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

using OwnedFile = std::unique_ptr<std::FILE, CloseFile>;

}  // namespace tagd
