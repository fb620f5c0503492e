add_executable(guest_picture picture.cc)
tagd_configure(guest_picture)
target_link_libraries(guest_picture PRIVATE tagd::draw)
