%YAML:1.0
---
image_width: 1280
image_height: 800
camera_matrix: !!opencv-matrix
   rows: 3
   cols: 3
   dt: d
   data: [ 9.105e+002, 0., 6.4125e+002, 0., 912., 398.5, 0., 0., 1. ]
distortion_coefficients: !!opencv-matrix
   rows: 5
   cols: 1
   dt: d
   data: [ -0.125, 6.25e-02, 1.0e-03,
       -2.0e-03, 0.015 ]
