find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(EXPAT REQUIRED)
find_package(yaml-cpp REQUIRED)

# Its users also get the files of calibrations and layouts, so one archive holds those too.
tagd_public_library(pose
  checks.cc cholesky.cc consensus.cc corners.cc heading_history.cc joint_model.cc planar.cc
  pose_solver.cc pose_status.cc projector.cc rigid.cc rivals.cc robot_solver.cc tag_fit.cc
  trail.cc
  ../formats/calibration/calibration_reader.cc ../formats/calibration/calibration_writer.cc
  ../formats/layout/layout_reader.cc ../formats/layout/layout_writer.cc
  ../formats/layout/frc_fields.cc ../formats/layout/ros_bundles.cc
  ../formats/layout/family_file.cc ../formats/layout/tag_sizes.cc $<TARGET_OBJECTS:tagd_document>)
# Once installed, the families are part of the detector, and the header-only libraries are done with.
target_link_libraries(tagd_pose
  PUBLIC $<BUILD_INTERFACE:tagd::families> $<INSTALL_INTERFACE:tagd::detector>
  PRIVATE $<BUILD_INTERFACE:Eigen3::Eigen> EXPAT::EXPAT yaml-cpp)
