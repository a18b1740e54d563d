# The sample camera of compose.yaml: the drawn signer, on a loop, at rtsp://camera:8554/signer.
rtspTransports: [tcp]
rtmp: false
hls: false
webrtc: false
srt: false
paths:
  signer:
    runOnInit: >-
      ffmpeg -v error -re -stream_loop -1 -i signer.mp4
      -c:v libx264 -preset ultrafast -tune zerolatency -g 30
      -f rtsp -rtsp_transport tcp rtsp://127.0.0.1:$RTSP_PORT/$MTX_PATH
    runOnInitRestart: true
