image_width: 1280
image_height: 800
camera_name: front
camera_matrix:
  rows: 3
  cols: 3
  data: [910.5, 0, 641.25, 0, 912, 398.5, 0, 0, 1]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [-0.125, 0.0625, 0.001, -0.002, 0.015]
projection_matrix:
  rows: 3
  cols: 4
  data: [870, 0, 640, 0, 0, 880, 400, 0, 0, 0, 1, 0]
