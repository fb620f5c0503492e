find_package(EXPAT REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)
find_package(yaml-cpp REQUIRED)

tagd_library(document
  document.cc document_file.cc document_json.cc document_xml.cc document_yaml.cc json_writer.cc
  value.cc)
target_link_libraries(tagd_document PRIVATE EXPAT::EXPAT nlohmann_json::nlohmann_json yaml-cpp)
