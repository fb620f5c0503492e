cam0:
  camera_model: pinhole
  intrinsics: [300, 300, 180, 90]
  distortion_model: radtan
  distortion_coeffs: [0, 0, 0, 0]
  resolution: [368, 180]
cam1:
  camera_model: pinhole
  intrinsics: [420, 421, 185, 88]
  distortion_model: equidistant
  distortion_coeffs: [0.05, -0.01, 0, 0]
  resolution: [368, 180]
