version: 1

detector:
  family: [tag36h11, tag16h5]
  ids: [0, 1, 11, 13, 22]
  mode: best
  decimate: 1
  max_hamming: 1
  backend: cpu
  threads: 1
  gpu_wait: spin

poses:
  layout: layout.json
  tag_size: [0.1651, tag16h5=0.1524, 7=0.05, "tag25h9:3=0.2"]
  exclude_tags: [1]
  on_floor: true
  max_frame_gap_ms: 40
  lens_sigma_percent: 1.5
  lens_sigma_px: 0.1
  layout_sigma_m: 0.02
  layout_sigma_deg: 1.5
  mount_sigma_m: 0.01
  mount_sigma_deg: 1
  heading_sigma_deg: 0.25

cameras:
  - name: ahead
    source: recording.mcap
    topic: front
    pace: recorded
    loop: true
    calibration: front.yaml
    mount: {x_m: 0.3, y_m: 0.1, z_m: 0.5, roll_deg: 3, pitch_deg: -8, yaw_deg: 10}

  - name: behind
    source: recording.mcap
    topic: /rear/image
    pace: fast
    loop: false
    detector: {family: tag36h11, ids: [13]}
    calibration: rear.yaml
    calibration_camera: cam1

  - name: usb
    source: /dev/tagd-test-none
    format: mjpeg
    width: 1280
    height: 800
    fps: 120
    exposure_ms: 2
    gain: 30
    controls: {power_line_frequency: 0}
    time_offset_ms: -3.5
    hung_after_ms: 1000
    frozen_after_ms: 0

networktables:
  server: [127.0.0.1:5810]
  table: /vision
  photonlib: 2027
  photonlib_latency: false

udp: [127.0.0.1:5801]
jsonl: out.jsonl

record:
  folder: recordings
  enabled: false
  max_file_mb: 10
  max_total_mb: 50

listen: 127.0.0.1:0
token_file: token
allowed_hosts: [vision.example.org]
state_folder: state
log_level: debug
