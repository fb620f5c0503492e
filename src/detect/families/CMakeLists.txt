tagd_library(families codebook.cc family_table.cc own_family.cc)
