cam0:
  camera_model: pinhole
  intrinsics: [460.5, 461, 370, 245]
  distortion_model: radtan
  distortion_coeffs: [-0.25, 0.0625, 0.001, 0.002]
  resolution: &size [752, 480]
cam1:
  camera_model: pinhole
  intrinsics: [380, 381, 376, 240]
  distortion_model: equidistant
  distortion_coeffs: [0.01, -0.002, 0.003, -0.0004]
  resolution: *size
