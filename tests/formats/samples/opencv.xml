<?xml version="1.0"?>
<opencv_storage>
<calibration_time>"Mon 3 Feb, after lunch"</calibration_time>
<image_Width>1280</image_Width>
<image_Height>800</image_Height>
<!-- flags: none -->
<fisheye_model>0</fisheye_model>
<Camera_Matrix type_id="opencv-matrix">
  <rows>3</rows>
  <cols>3</cols>
  <dt>d</dt>
  <data>
    9.105e+02 0. 641.25 0. 912.
    398.5 0. 0. 1.</data></Camera_Matrix>
<Distortion_Coefficients type_id="opencv-matrix">
  <rows>1</rows>
  <cols>5</cols>
  <dt>d</dt>
  <data>
    -0.125 0.0625 0.001 -0.002 0.015</data></Distortion_Coefficients>
</opencv_storage>
