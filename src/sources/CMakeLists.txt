# The first that claims a camera's source gets it. `files` claims any file, so a new kind of file
# goes above it.
tagd_source(v4l2)
tagd_source(gstreamer)
tagd_source(gstreamer/argus)
tagd_source(ros2)
tagd_source(sim)
tagd_source(recording)
tagd_source(files)
