version: 1
poses:
  layout: layout.json
  tag_size: 0.1651
  on_floor: true
cameras:
  - name: front
    source: gst:filesrc location=front.pipe blocksize=12288 ! image/jpeg
    hung_after_ms: 60000
    calibration: front.yaml
    mount: {x_m: 0.3, y_m: 0.1, z_m: 0.5, roll_deg: 3, pitch_deg: -8, yaw_deg: 10}
  - name: rear
    source: >-
      gst:filesrc location=rear.pipe blocksize=66240
      ! video/x-raw,format=GRAY8,width=368,height=180,framerate=5/1
    hung_after_ms: 60000
    calibration: rear.yaml
    calibration_camera: cam1
    mount: {x_m: -0.2, z_m: 0.8, yaw_deg: 180}
listen: off
