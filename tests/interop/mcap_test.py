"""PyPI's mcap and rosbags read what tagd records, and tagd reads what they write."""

import json
import os
import random
import subprocess
import tempfile
import time
import unittest
from pathlib import Path
from typing import Any

from mcap.reader import make_reader
from mcap.writer import CompressionType
from mcap_ros2.decoder import DecoderFactory
from mcap_ros2.writer import Writer
from rosbags.highlevel import AnyReader

TAGD = os.environ["TAGD"]
RULE = "=" * 80
HEADER = f"""
{RULE}
MSG: std_msgs/Header
builtin_interfaces/Time stamp
string frame_id
{RULE}
MSG: builtin_interfaces/Time
int32 sec
uint32 nanosec"""
IMAGE = """std_msgs/Header header
uint32 height
uint32 width
string encoding
uint8 is_bigendian
uint32 step
uint8[] data"""
COMPRESSED_IMAGE = "std_msgs/Header header\nstring format\nuint8[] data"
WIDTH, HEIGHT = 1280, 800


def segment(marker: int, content: bytes) -> bytes:
    return bytes([0xFF, marker]) + (len(content) + 2).to_bytes(2, "big") + content


# One grey block of 8 x 8, without Huffman tables, as a webcam would send it.
JPEG = (
    b"\xff\xd8"
    + segment(0xDB, bytes([0] + [1] * 64))
    + segment(0xC0, bytes([8, 0, 8, 0, 8, 1, 1, 0x11, 0]))
    + segment(0xDA, bytes([1, 1, 0, 0, 63, 0]))
    + b"\x2b\xff\xd9"
)


def run_tagd(*arguments: str | Path) -> list[Any]:
    done = subprocess.run([TAGD, *arguments], check=True, stdout=subprocess.PIPE)
    return [json.loads(line) for line in done.stdout.splitlines()]


def messages_in(path: Path) -> dict[str, list[Any]]:
    by_topic: dict[str, list[Any]] = {}
    with path.open("rb") as stream:
        reader = make_reader(stream, validate_crcs=True, decoder_factories=[DecoderFactory()])
        for _, channel, _, message in reader.iter_decoded_messages():
            by_topic.setdefault(channel.topic, []).append(message)
    return by_topic


def topics_by_rosbags(path: Path) -> dict[str, int]:
    counts: dict[str, int] = {}
    with AnyReader([path]) as reader:
        for connection, _, data in reader.messages():
            reader.deserialize(data, connection.msgtype)
            counts[connection.topic] = counts.get(connection.topic, 0) + 1
        assert reader.message_count == sum(counts.values())
    return counts


def write_bag(path: Path, images: list[dict[str, Any]], **options: object) -> None:
    with path.open("wb") as stream, Writer(stream, **options) as bag:
        if "format" in images[0]:
            schema = bag.register_msgdef(
                "sensor_msgs/msg/CompressedImage", COMPRESSED_IMAGE + HEADER
            )
        else:
            schema = bag.register_msgdef("sensor_msgs/msg/Image", IMAGE + HEADER)
        chatter = bag.register_msgdef("std_msgs/msg/String", "string data")
        for second, image in enumerate(images, 1):
            header = {"stamp": {"sec": second, "nanosec": 5}, "frame_id": "lens"}
            bag.write_message("/camera/image_raw", schema, {"header": header, **image})
            bag.write_message("/chatter", chatter, {"data": "hello"})


class McapTest(unittest.TestCase):
    folder: Path
    printed: list[Any]
    recording: Path

    @classmethod
    def setUpClass(cls) -> None:
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        os.environ["STATE_DIRECTORY"] = str(cls.folder / "state")
        cls.recording = cls.folder / "own" / "tagd-00000001.mcap"
        settings = cls.folder / "tagd.yaml"
        settings.write_text("cameras: [{name: front, source: sim}]\nrecord: {folder: own}\n")
        command = [TAGD, "run", f"--config={settings}", "--listen=off", "--jsonl=-"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as daemon:
            assert daemon.stdout is not None
            cls.printed = [json.loads(daemon.stdout.readline()) for _ in range(8)]
            daemon.terminate()
            cls.printed += map(json.loads, daemon.stdout)

    def first_tags(self) -> list[Any]:
        """From the same pixels as a picture, which like a bag of images has no calibration."""
        picture = self.folder / "first.pgm"
        picture.write_bytes(f"P5 {WIDTH} {HEIGHT} 255\n".encode() + self.first_image()["data"])
        tags: list[Any] = run_tagd("detect", picture)[0]["detections"]
        self.assertEqual(len(tags), len(self.printed[0]["detections"]))
        return tags

    def first_image(self) -> dict[str, Any]:
        pixels = bytes(messages_in(self.recording)["/front/image"][0].data)
        return {
            "width": WIDTH,
            "height": HEIGHT,
            "encoding": "mono8",
            "step": WIDTH,
            "data": pixels,
        }

    def test_they_read_our_images_results_and_settings(self) -> None:
        messages = messages_in(self.recording)
        results = [json.loads(message.data) for message in messages["/front/result"]]
        self.assertTrue(results)
        self.assertEqual(results, self.printed[: len(results)])
        for image, result in zip(messages["/front/image"], results, strict=True):
            stamp = image.header.stamp
            self.assertEqual(stamp.sec * 10**9 + stamp.nanosec, result["capture_ns"])
            self.assertEqual((image.encoding, len(image.data)), ("mono8", WIDTH * HEIGHT))
        with self.recording.open("rb") as stream:
            attached = {item.name: item.data for item in make_reader(stream).iter_attachments()}
        self.assertEqual(attached["settings.yaml"], (self.folder / "tagd.yaml").read_bytes())

    def test_they_read_our_lens_and_transforms_and_can_seek(self) -> None:
        messages = messages_in(self.recording)
        counts = {topic: len(some) for topic, some in messages.items()}
        self.assertEqual(topics_by_rosbags(self.recording), counts)
        info = messages["/front/camera_info"][0]
        self.assertEqual((info.width, info.k[2], info.header.frame_id), (WIDTH, 639.5, "front"))
        poses = {one.child_frame_id: one.transform for one in messages["/tf"][0].transforms}
        tag = self.printed[0]["detections"][0]
        seen = poses[f"tag36h11:{tag['id']}"]
        self.assertAlmostEqual(seen.translation.z, tag["pose"]["translation"][2], 5)
        self.assertAlmostEqual(seen.rotation.w, tag["pose"]["rotation"][0], 5)
        self.assertAlmostEqual(poses["front"].translation.z, 0.8)
        self.assertIn("base_link", poses)

        with self.recording.open("rb") as stream:
            reader = make_reader(stream)
            self.assertEqual(len(reader.get_summary().chunk_indexes), counts["/front/image"])
            later = reader.iter_messages("/front/image", self.printed[5]["capture_ns"])
            self.assertEqual(next(later)[2].sequence, self.printed[5]["frame"])

    def test_they_read_all_of_a_recording_that_was_killed_and_then_finished(self) -> None:
        chance = random.Random(1)
        (self.folder / "small.jpg").write_bytes(JPEG)
        source = [f"--source={self.folder}/small.jpg", "--name=front cam", "--listen=off"]
        for attempt in range(50):
            kept = self.folder / f"killed{attempt}"
            file = kept / "tagd-00000001.mcap"
            command = [TAGD, "run", *source, f"--record={kept}"]
            endless = [*command, "--loop", "--pace=fast", "--jsonl=off"]
            with subprocess.Popen(endless, stderr=subprocess.DEVNULL) as daemon:
                while daemon.poll() is None and (not file.exists() or file.stat().st_size < 20_000):
                    time.sleep(0.001)
                time.sleep(chance.uniform(0, 0.005))
                daemon.kill()
            if attempt % 2:  # A power loss also tears the end, and may leave zeros.
                size = file.stat().st_size
                os.truncate(file, size - chance.randrange(3000))
                os.truncate(file, file.stat().st_size + chance.choice([0, 4096]))
            frames = len(run_tagd("detect", "--log_level=error", file))

            subprocess.run(command, check=True, capture_output=True)
            counts = {topic: len(some) for topic, some in messages_in(file).items()}
            expected = {"/front_cam/image/compressed": frames, "/front_cam/result": frames}
            self.assertEqual((counts, topics_by_rosbags(file)), (expected, expected))

    def test_a_cut_recording_of_the_first_release_is_finished(self) -> None:
        whole = (Path(__file__).parents[1] / "release/data/recording.mcap").read_bytes()
        file = self.folder / "old" / "tagd-00000001.mcap"
        file.parent.mkdir()
        file.write_bytes(whole[: len(whole) * 9 // 10])
        frames = len(run_tagd("detect", file))
        (self.folder / "small.jpg").write_bytes(JPEG)
        run_tagd(
            "run", f"--source={self.folder}/small.jpg", f"--record={file.parent}", "--listen=off"
        )
        counts = {topic: len(some) for topic, some in messages_in(file).items()}
        self.assertEqual(topics_by_rosbags(file), counts)
        self.assertEqual(counts["/front/image/compressed"] + counts["/rear/image"], frames)

    def test_we_read_their_bags_whole_and_cut(self) -> None:
        bag = self.folder / "bag.mcap"
        for compression in CompressionType:
            write_bag(bag, [self.first_image()] * 3, compression=compression, chunk_size=1 << 26)
            lines = run_tagd("detect", bag)
            self.assertEqual(
                [line["capture_ns"] for line in lines], [n * 10**9 + 5 for n in (1, 2, 3)]
            )
            self.assertTrue(lines[2]["detections"])
            self.assertEqual(lines[2]["detections"], self.first_tags())

            # Each picture must take its share of the chunk, so none may repeat another.
            square = {**self.first_image(), "width": 512, "height": 512, "step": 512}
            noise = [{**square, "data": os.urandom(512 * 512)} for _ in range(3)]
            write_bag(bag, noise, compression=compression, chunk_size=1 << 26)
            os.truncate(bag, bag.stat().st_size * 9 // 10)
            self.assertEqual(len(run_tagd("detect", bag)), 2, compression)

    def test_we_read_padded_big_endian_rows(self) -> None:
        image = self.first_image()
        words = bytearray(2 * WIDTH * HEIGHT)
        words[::2] = image["data"]
        rows = [words[at : at + 2 * WIDTH] + b"pad!" for at in range(0, len(words), 2 * WIDTH)]
        image.update(encoding="mono16", is_bigendian=1, step=2 * WIDTH + 4, data=b"".join(rows))
        write_bag(self.folder / "deep.mcap", [image])
        found = run_tagd("detect", self.folder / "deep.mcap")[0]["detections"]
        self.assertEqual(found, self.first_tags())

    def test_a_jpeg_passes_through_both_ways_unchanged(self) -> None:
        bag, again = self.folder / "jpeg.mcap", self.folder / "again"
        write_bag(bag, [{"format": "mono8; jpeg compressed ", "data": JPEG}])
        run_tagd("run", f"--source={bag}", "--name=rear", f"--record={again}", "--listen=off")
        (image,) = messages_in(again / "tagd-00000001.mcap")["/rear/image/compressed"]
        self.assertEqual((image.format, bytes(image.data)), ("jpeg", JPEG))


if __name__ == "__main__":
    unittest.main()
