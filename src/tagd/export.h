#pragma once

/// Marks what the shared libraries export. They hide everything else.
#define TAGD_API __attribute__((visibility("default")))
