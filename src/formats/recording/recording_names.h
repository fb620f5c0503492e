#pragma once

// The names within a recording. docs/reference/recording-format.md describes the format.

namespace tagd {

/// The metadata record that marks a recording as tagd's own.
inline constexpr const char* kRecordingMetadata = "tagd";
inline constexpr const char* kRecordingVersionKey = "format_version";
inline constexpr const char* kRecordingVersion = "1";

/// If a camera's name is not valid in a topic. A reader of version 1 would not find its frames.
inline constexpr const char* kRenamingRecordingVersion = "2";

/// In the metadata of such a camera's channels: the topic with its name as it is.
inline constexpr const char* kOriginalTopicKey = "original_topic";

// Each follows a camera's name. Their messages come in this order, just before the image.
inline constexpr const char* kResultTopic = "/result";
inline constexpr const char* kPoseInputsTopic = "/pose_inputs";

}  // namespace tagd
