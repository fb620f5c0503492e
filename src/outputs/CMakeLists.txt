# In the order of publishing, the most urgent first, and of the status.
tagd_output(networktables)
tagd_output(udp)
tagd_output(mavlink)
tagd_output(ros2)
tagd_output(jsonl)
tagd_output(recording)
tagd_output(websocket)
