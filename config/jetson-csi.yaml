# Cameras on a Jetson. These settings have not been run on one. docs/guides/cameras.md says more.
version: 1

cameras:
  # A CSI sensor, straight from its driver. This gives the most exact capture times.
  - name: front
    source: /dev/video0
    width: 1640
    height: 1232
    fps: 30
    exposure_ms: 2
    gain: 128             # In the driver's units, which 'tagd check' lists

  # A CSI sensor through Argus and the Jetson's image processor.
  - name: rear
    source: argus:1
    width: 1920
    height: 1080
    fps: 30
    exposure_ms: 2
    gain: 8               # A factor
    time_offset_ms: 0     # A pipeline stamps a frame well after its exposure; measure by how much

  # A network camera. Its codec repeats a still picture exactly, which is no sign of a fault here.
  - name: dock
    source: >-
      gst:rtspsrc location=rtsp://192.0.2.10/stream latency=0
      ! rtph264depay ! h264parse ! nvv4l2decoder ! nvvidconv ! video/x-raw,format=GRAY8
    hung_after_ms: 2000
    frozen_after_ms: 0
