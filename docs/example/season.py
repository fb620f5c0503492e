"""Searches a season's recordings on a Dask cluster, and leaves one table with a row for each tag.

Usage: season.py TABLE.csv RECORDING.mcap...

It needs `pip install "dask[distributed]" mcap-ros2-support`. It starts a cluster on this machine,
unless DASK_SCHEDULER_ADDRESS names one, whose workers must then see the files at the same paths.
"""

import csv
import sys
from pathlib import Path

import numpy as np
from distributed import Client
from mcap_ros2.reader import read_ros2_messages

import tagd

Row = tuple[str, str, int, int, float, float]


def search(recording: Path, detector: tagd.Detector) -> list[Row]:
    rows: list[Row] = []
    for message in read_ros2_messages(recording):
        image = message.ros_msg
        if message.schema.name.endswith("/CompressedImage"):
            tags = detector.detect(bytes(image.data))
        elif message.schema.name.endswith("/Image") and image.encoding == "mono8":
            tags = detector.detect(np.frombuffer(image.data, np.uint8).reshape(image.height, -1))
        else:
            continue
        frame = str(recording), image.header.frame_id, message.log_time_ns
        rows += [(*frame, tag.id, tag.center[0], tag.center[1]) for tag in tags]
    return rows


if __name__ == "__main__":
    table, *recordings = (Path(name).resolve() for name in sys.argv[1:])
    with Client(dashboard_address=None) as cluster, table.open("x", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["recording", "camera", "capture_ns", "id", "x_px", "y_px"])
        for future in cluster.map(search, recordings, detector=tagd.Detector()):
            writer.writerows(future.result())
