tagd_library(families family_table.cc)
