# The simulated camera, for trying the service without hardware.
#
#     tagd run --config=config/sim.yaml &
#     curl http://127.0.0.1:5800/api/status
version: 1

cameras:
  - name: front
    source: sim
