"""Asks `tagd review` and the daemon what the page asks, and runs `tagd export`."""

import csv
import json
import math
import os
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import DATA, eventually, json_lines
from reviewing import (
    BLIND_S,
    DOUBT_S,
    FRAMES,
    LONE_TAG_S,
    MOVED_TAG_S,
    ODD_CAMERA,
    ODD_EVENT,
    OUTAGE_S,
    PICTURES_PER_S,
    RELEASE_RECORDING,
    RESULTS_PER_S,
    WRONG_TAG_S,
    ReviewTest,
    made_match,
)


def damaged(recording):
    content = recording.read_bytes()
    middle = len(content) // 4
    return content[:middle] + bytes(300_000) + content[middle + 300_000 :]


class Review(ReviewTest):
    def mark_at(self, marks, kind, time_s):
        (mark,) = (
            m for m in marks if m["kind"] == kind and abs(m["start_us"] / 1e6 - time_s) < 0.1
        )
        return mark

    def test_each_fault_is_marked_and_its_frame_says_why(self):
        server = self.serve("review", made_match())
        marks = server.plots()["marks"]
        summary = server.summary_when()
        self.assertEqual((summary["frames"], summary["notes"]), (FRAMES, []))
        self.assertEqual(summary["cameras"], [ODD_CAMERA, "left", "rear", "right"])
        self.assertEqual(
            summary["clocks"], [{"position_us": 0, "lead_us": 60e6, "is_robots": True}]
        )

        dropped = self.mark_at(marks, "dropped", MOVED_TAG_S)
        self.assertRegex(server.reasons_at(dropped), r"Tag 11 was dropped.* \((8[89]|9[012]) px\)")
        self.assertIn("right gave no frame for 1.", self.mark_at(marks, "outage", OUTAGE_S)["text"])
        jump = self.mark_at(marks, "jump", WRONG_TAG_S)
        self.assertRegex(server.reasons_at(jump), r"jumped by .* It lost tags .*rests on tag \d+,")
        self.assertIn("mount of left", self.mark_at(marks, "doubt", DOUBT_S)["text"])
        ambiguous = self.mark_at(marks, "ambiguous", DOUBT_S)
        self.assertIn("ambiguous, because it rests on the mount of", server.reasons_at(ambiguous))
        blind = self.mark_at(marks, "outage", BLIND_S)
        self.assertIn("no pose, because it shows no tag", server.reasons_at(blind))
        *_, lone = sorted(marks, key=lambda mark: (mark["kind"] == "ambiguous", mark["start_us"]))
        self.assertRegex(server.reasons_at(lone), r"ambiguous, because it rests on tag \d+ alone")
        faults_s = (MOVED_TAG_S, OUTAGE_S, WRONG_TAG_S, DOUBT_S, BLIND_S, LONE_TAG_S)
        for mark in marks:
            self.assertTrue(any(-0.1 < mark["start_us"] / 1e6 - s < 0.5 for s in faults_s), mark)

    def test_steps_meet_each_frame_once_in_either_direction(self):
        server = self.serve("review", made_match())

        def walk(place, step, count, **more):
            places = [place]
            for _ in range(count):
                moment = server.ask("moment", **places[-1], step=step, **more)
                places.append({key: moment[key] for key in place})
            return places

        forward = walk({"position_us": 2_950_000, "camera": ODD_CAMERA}, 1, 20)
        self.assertEqual([p["position_us"] for p in forward], [*range(2950000, 3200001, 12500)])
        self.assertEqual(walk(forward[-1], -1, 20), forward[::-1])
        pictures = walk({"position_us": 0, "camera": ODD_CAMERA}, 1, 2, by="picture")
        self.assertEqual([p["position_us"] * PICTURES_PER_S for p in pictures], [0, 1e6, 2e6])
        self.assertEqual(server.ask("moment", position_us=0, step=-1)["position_us"], 0)

    def test_a_recording_of_the_release_shows_each_result_and_picture(self):
        server = self.serve("review", RELEASE_RECORDING)
        self.assertFalse(server.summary_when()["clocks"][0]["is_robots"])
        results = json_lines((DATA / "results.jsonl").read_text())
        for result in results:
            position_us = (result["capture_ns"] - results[0]["capture_ns"]) // 1000
            moment = server.ask("moment", position_us=position_us)
            (view,) = (v for v in moment["views"] if v["result"]["source"] == moment["camera"])
            self.assertEqual(view["result"]["robot_pose"], result["robot_pose"])
            place = {key: view["picture"][key] for key in ("segment", "offset")}
            status, jpeg = server.ask_for("picture", **place, camera=result["source"])
            self.assertEqual((status, jpeg[:2]), (200, b"\xff\xd8"))

    def test_other_settings_give_a_second_path(self):
        for name in ("layout.json", "lens.yaml", "tagd.yaml"):
            text = (made_match().parent / name).read_text()
            self.write(name, text.replace("z_m: 0.8, yaw", "x_m: 0.5, z_m: 0.8, yaw").encode())
        cut = self.write("cut.mcap", made_match().read_bytes()[:1_500_000])
        server = self.serve("review", cut, "--config=tagd.yaml")
        summary = server.summary_when(lambda summary: summary["compared"]["progress"] == 1)
        self.assertEqual(summary["compared"]["problem"], "")
        self.assertTrue(server.plots()["compared_paths"])
        moment = server.ask("moment", position_us=500_000)
        x_m, y_m, _ = moment["views"][-1]["result"]["robot_pose"]["translation"]
        other = moment["compared"]
        self.assertAlmostEqual(math.hypot(other["x_m"] - x_m, other["y_m"] - y_m), 0.5, delta=0.05)

    def test_it_follows_a_file_that_grows(self):
        content = made_match().read_bytes()
        path = self.write("growing.mcap", content[: len(content) // 2])
        server = self.serve("review", path)
        self.assertIn("still being written", server.summary_when()["notes"][0])
        self.assertLess(server.ask("moment", position_us=10**9)["position_us"], 7e6)
        with path.open("ab") as file:
            file.write(content[len(content) // 2 :])
        summary = server.summary_when(lambda s: s["progress"] == 1 and not s["notes"])
        self.assertEqual(summary["frames"], FRAMES)
        self.assertEqual(server.ask("moment", position_us=10**9)["position_us"], 11_987_500)

    def test_damage_is_marked_and_runs_follow_each_other(self):
        bad = self.write("bad.mcap", damaged(made_match()))
        server = self.serve("review", bad, self.write("empty.mcap", b""), made_match())
        lost = [m for m in server.plots()["marks"] if "is lost" in m["text"]]
        self.assertEqual(len(lost), 1)
        self.assertTrue(server.reasons_at(lost[0]))
        summary = server.summary_when()
        self.assertIn("empty.mcap: the file is empty", summary["notes"][0])
        ((_, second_us),) = summary["breaks"]
        moment = server.ask("moment", position_us=second_us - 2_000_000, camera="right", step=1)
        self.assertEqual(moment["position_us"], second_us)
        self.assertEqual(moment["robot"]["robot_time_us"], 60e6)

    def test_one_file_may_hold_several_runs_and_no_pose(self):
        self.write("replay.yaml", b"cameras: [{name: front, source: short.mcap, loop: true}]")
        self.write("short.mcap", made_match().read_bytes()[:2_500_000])
        daemon = self.serve("run", "--config=replay.yaml", "--topic=left", "--record=again")

        def frames():
            return json.loads(daemon.request("/api/status")[1])["cameras"][0]["frames_in"]

        eventually(lambda: frames() > 16)
        daemon.process.terminate()
        daemon.process.wait()
        server = self.serve("review", "again")
        self.assertTrue(server.summary_when()["breaks"])
        self.assertEqual(server.plots()["paths"], [])
        reasons = server.reasons_at(
            {"position_us": server.summary_when()["length_us"], "camera": ""}
        )
        self.assertIn("the settings had no layout", reasons)

    def test_the_daemon_shows_only_its_own_recordings(self):
        (self.folder / "recordings").mkdir()
        shutil.copy(made_match(), self.folder / "recordings")
        shutil.copy(made_match(), self.folder / "other.mcap")
        settings = b"{cameras: [{source: sim}], record: {folder: recordings, enabled: false}}"
        server = self.serve("run", f"--config={self.write('tagd.yaml', settings)}")
        self.assertEqual(server.request("/review/")[0], 200)
        threads = Path(f"/proc/{server.process.pid}/task")
        self.assertNotIn("review\n", [name.read_text() for name in threads.glob("*/comm")])
        for name in ("", "../other.mcap", "tagd-00000009.mcap"):
            self.assertEqual(server.ask_for("summary", recordings=name)[0], 400)
        server.query = {"recordings": made_match().name}
        self.assertEqual(server.summary_when()["frames"], FRAMES)

    def test_mistakes_are_refused_with_their_cause(self):
        self.assertIn("No such file", self.tagd("review", "missing.mcap", status=1))
        self.assertIn("not an MCAP file", self.tagd("review", DATA / "layout.json", status=1))
        self.assertIn("--config", self.tagd("review", made_match(), "--on_floor", status=2))
        server = self.serve("review", RELEASE_RECORDING)
        self.assertEqual(server.request("/api/review/summary", Host="other.example")[0], 403)
        for route, values in (
            ("plots", {"to_us": 1, "columns": 10**6}),
            ("plots", {"from_us": 2, "to_us": 1, "columns": 1}),
            ("moment", {"position_us": "soon"}),
            ("picture", {"segment": 1}),
            ("picture", {"offset": 10**15}),
            ("layout", {"setup": 1}),
        ):
            self.assertEqual(server.ask_for(route, **values)[0], 400, (route, values))


class Export(ReviewTest):
    def rows(self, *arguments, status=0):
        self.tagd("export", *arguments, "--out=poses.csv", "--overwrite", status=status)
        with (self.folder / "poses.csv").open(newline="") as file:
            return list(csv.DictReader(file, strict=True))

    def test_a_csv_has_the_recorded_poses(self):
        results = json_lines((DATA / "results.jsonl").read_text())
        rows = self.rows(RELEASE_RECORDING)
        self.assertEqual(
            [int(row["capture_ns"]) for row in rows], [r["capture_ns"] for r in results]
        )
        for row, result in zip(rows, results, strict=True):
            place = [float(row[key]) for key in ("x_m", "y_m", "z_m")]
            self.assertLess(math.dist(place, result["robot_pose"]["translation"]), 1e-5)
            self.assertEqual([*map(int, row["tags"].split())], result["robot_pose"]["tags"])
        self.assertEqual((rows[0]["time_s"], rows[0]["clock"]), ("0.000000", "capture"))

    def test_names_stay_text_and_times_cut(self):
        rows = self.rows(made_match(), "--from=1:09.5", "--to=+10.5", f"--topic={ODD_CAMERA}")
        self.assertEqual(len(rows), RESULTS_PER_S + 1)
        self.assertEqual((rows[0]["time_s"], rows[-1]["time_s"]), ("69.500000", "70.500000"))
        self.assertEqual((rows[0]["camera"], rows[0]["event"]), ("'" + ODD_CAMERA, "'" + ODD_EVENT))
        self.assertEqual((rows[0]["pose_of"], rows[-1]["pose_of"]), ("robot", ""))
        self.assertTrue(all(None not in row and None not in row.values() for row in rows))

    def test_a_damaged_recording_gives_what_is_left(self):
        rows = self.rows(self.write("bad.mcap", damaged(made_match())), made_match(), status=1)
        runs = [row["run"] for row in rows]
        self.assertEqual(runs.count("2"), FRAMES)
        self.assertTrue(FRAMES - 100 < runs.count("1") < FRAMES)

    def test_a_refusal_leaves_every_file_as_it_was(self):
        match = self.write("match.csv", made_match().read_bytes())
        (self.folder / "link.csv").symlink_to(match)
        old = self.write("old.wpilog", b"old")
        before = sorted(self.folder.iterdir())
        for arguments, status, words in (
            (["--out=link.csv", "--overwrite"], 2, "one of the inputs"),
            (["--out=old.wpilog"], 2, "--overwrite"),
            ([match, "--out=old.wpilog", "--overwrite"], 2, "--run=2"),
            (["--out=a.txt"], 2, ".wpilog"),
            (["--out=none/a.csv"], 2, "cannot write"),
            (["--out=a.csv", "--from=1:75"], 2, "not a time"),
            (["--out=a.csv", "--from=5", "--to=4"], 2, "after --to"),
            (["--out=a.csv", "--to=5"], 1, "from 1:00.000 to 1:11.987"),
            (["--out=a.csv", "--topic=top"], 1, "rear"),
        ):
            self.assertIn(words, self.tagd("export", match, *arguments, status=status))
        self.assertEqual(sorted(self.folder.iterdir()), before)
        self.assertEqual(
            (old.read_bytes(), match.read_bytes()), (b"old", made_match().read_bytes())
        )

    def test_a_video_has_each_picture_of_one_camera_at_its_time(self):
        arguments = ["export", made_match(), "--out=left.mp4", "--from=+1", "--to=+3"]
        if os.environ["TAGD_FFMPEG"] == "0":
            self.assertIn("TAGD_FFMPEG", self.tagd(*arguments, "--topic=left", status=1))
            return
        self.assertIn("--topic=left", self.tagd(*arguments, status=2))
        self.assertEqual([*self.folder.iterdir()], [])
        self.tagd(*arguments, "--topic=left")
        if not shutil.which("ffprobe"):
            self.skipTest("there is no ffprobe")
        command = ["ffprobe", "-v", "warning", "-of", "json", "-show_frames", "left.mp4"]
        probe = subprocess.run(command, capture_output=True, check=True, **self.options)
        self.assertEqual(probe.stderr, b"")
        frames = json.loads(probe.stdout)["frames"]
        times = [float(frame["best_effort_timestamp_time"]) for frame in frames]
        self.assertEqual(times, [i / PICTURES_PER_S for i in range(2 * PICTURES_PER_S)])
        self.assertEqual((frames[0]["width"], frames[0]["height"]), (1280, 800))


if __name__ == "__main__":
    unittest.main()
