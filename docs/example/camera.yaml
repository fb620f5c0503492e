# The simulated camera that took room.jpg, in ROS's format. The tags are 0.1651 m wide.
image_width: 1280
image_height: 800
camera_matrix: {rows: 3, cols: 3, data: [914.015, 0, 639.5, 0, 914.015, 399.5, 0, 0, 1]}
distortion_model: plumb_bob
distortion_coefficients: {rows: 1, cols: 5, data: [0, 0, 0, 0, 0]}
