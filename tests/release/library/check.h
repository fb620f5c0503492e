#pragma once

#include <cstdio>
#include <cstdlib>

#define CHECK(...) check_that((__VA_ARGS__), __FILE__, __LINE__, #__VA_ARGS__)

inline void check_that(bool holds, const char* file, int line, const char* text) {
  if (holds) return;
  std::fprintf(stderr, "%s:%d: false: %s\n", file, line, text);
  std::exit(EXIT_FAILURE);
}

void check_aggregates();
