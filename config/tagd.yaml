# The service's settings, in /etc/tagd/tagd.yaml. They list no camera yet. To add yours, either open
# the page at http://127.0.0.1:5800/setup/, or edit this file and try it:
#
#     tagd check --config=/etc/tagd/tagd.yaml
#
# The page never writes here. What it sets is kept in /var/lib/tagd/setup, and wins over this file.
# Paths are relative to this file. docs/reference/settings.md lists every key.
version: 1

# For all cameras. A camera may have a `detector` of its own, which overrides single keys.
detector:
  family: tag36h11        # Or a list: [tag36h11, tag16h5]
  # ids: [1, 2, 7]        # Report only these.
  mode: best              # Or fast
  backend: auto           # cuda refuses to start without a GPU, where auto takes the CPU

# For poses: the field here, and a calibration and a mount in each camera.
# See docs/reference/poses.md.
# poses:
#   layout: field.json
#   tag_size: 0.1651      # Metres
#   on_floor: true

cameras: []

# Or, in place of that line, two USB cameras on a robot:
# cameras:
#   - name: front
#     # A name under by-path stands for the port, so identical cameras cannot swap.
#     # `tagd check` lists the names, modes and controls of your cameras.
#     source: /dev/v4l/by-path/platform-3610000.usb-usb-0:2.1:1.0-video-index0
#     format: mjpeg         # Several uncompressed cameras do not fit on one USB 2 bus
#     width: 1280
#     height: 800
#     fps: 120
#     exposure_ms: 2        # Short, so that tags stay sharp in a turn
#     gain: 30              # In the camera's own units
#     controls:
#       power_line_frequency: 0
#     time_offset_ms: 0     # Added to each capture time; usually a few milliseconds below 0
#     calibration: front.yaml
#     mount: {x_m: 0.3, z_m: 0.5, pitch_deg: -15}   # Looking up
#
#   - name: rear
#     source: /dev/v4l/by-path/platform-3610000.usb-usb-0:2.3:1.0-video-index0
#     format: mjpeg
#     width: 1280
#     height: 800
#     fps: 120
#     exposure_ms: 2

# To an FRC robot: tagd's own topics, and those that PhotonLib reads.
# networktables:
#   server: 1234          # The team's number, or a host
#   photonlib: 2026       # As on the robot: 2026 (also for 2025), 2027 or off

# To ROS 2: detections, transforms and the robot's pose.
# ros2:
#   domain: 0             # Your ROS_DOMAIN_ID

# To ArduPilot or PX4: a landing target, and with a layout the vehicle's pose.
# mavlink:
#   link: serial:/dev/ttyTHS1:921600
#   landing_target: 7

# The JSON result as a datagram, to any program.
# udp: 127.0.0.1:5801

# A JSON line per frame. It grows without limit, so it suits trials more than a robot.
# jsonl: /var/lib/tagd/results.jsonl

# The results, ten pictures a second and these settings, while the robot is enabled; without
# networktables, all the time. This keeps twelve matches from four cameras. Matches are deleted last.
record:
  folder: /var/lib/tagd/recordings
  while_enabled: true
  before_s: 5
  after_s: 5
  picture_fps: 10
  compress: true          # Stores raw pictures as JPEGs
  max_file_mb: 2500
  max_total_mb: 30000

# The dashboard and the status. 0.0.0.0:5800 lets the whole network look; changes then need a token.
listen: 127.0.0.1:5800
# token_file: token

log_level: info
