# tagd calibrate --board=charuco --columns=10 --rows=7 --square_size=0.022 --marker_size=0.0165 --dictionary=4x4_1000 --model=standard
# RMS error 0.056 px over 783 corners in 19 views (dropped: 0 and 0); coverage 91%; fx 490.1, fy 491.0 +- 0.03%; cx 322.0, cy 196.9
camera_name: "front"
image_width: 640
image_height: 400
camera_matrix:
  rows: 3
  cols: 3
  data: [490.08524220507667, 0, 321.9634298951554, 0, 491.0326664015828, 196.93609828016903, 0, 0, 1]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [-0.0806163729997265, 0.021743200417285127, -2.1312786093075096e-05, -7.045487213724606e-05, -0.0017417245053749043]
rectification_matrix:
  rows: 3
  cols: 3
  data: [1, 0, 0, 0, 1, 0, 0, 0, 1]
projection_matrix:
  rows: 3
  cols: 4
  data: [490.08524220507667, 0, 321.9634298951554, 0, 0, 491.0326664015828, 196.93609828016903, 0, 0, 0, 1, 0]
