# Cameras that come through GStreamer. The Jetson's pipelines follow NVIDIA's usual form, and have
# not been run on one. docs/guides/cameras.md says more.
version: 1

cameras:
  # A colour sensor on the CSI port needs the image processor, which only Argus drives. Its exposure
  # is in nanoseconds. Denoising and sharpening move edges, so both are off.
  - name: front
    source: >-
      gst:nvarguscamerasrc sensor-id=0 exposuretimerange="2000000 2000000" gainrange="8 8"
      ispdigitalgainrange="1 1" tnr-mode=0 ee-mode=0
      ! video/x-raw(memory:NVMM),width=1920,height=1080,framerate=60/1,format=NV12
      ! nvvidconv ! video/x-raw,format=GRAY8
    time_offset_ms: 0     # A pipeline stamps a frame well after its exposure; measure by how much

  # A network camera. Its codec repeats a still picture exactly, which is no sign of a fault here.
  - name: dock
    source: >-
      gst:rtspsrc location=rtsp://192.0.2.10/stream latency=0
      ! rtph264depay ! h264parse ! nvv4l2decoder ! nvvidconv ! video/x-raw,format=GRAY8
    hung_after_ms: 2000
    frozen_after_ms: 0
