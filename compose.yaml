# docker compose up                       the console at http://127.0.0.1:8000
# docker compose exec druide druide token the token that it asks for
# docker compose --profile sample up      the same, with a sample camera at rtsp://camera:8554/signer
#
# Each other profile is the server with more hardware, and takes the place of `druide`.
# Start it by name, as in `docker compose up serial`. See docs/deployment.md.

x-image: &image
  build: .
  image: druide
  pull_policy: build
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-server: &server
  <<: *image
  restart: unless-stopped
  ports: [&console "127.0.0.1:8000:8000"]
  volumes: ["data:/data"]
  environment: &settings
    DRUIDE_TOKEN: ${DRUIDE_TOKEN:-}
    DRUIDE_PUBLIC_URL: ${DRUIDE_PUBLIC_URL:-}

x-ray: &ray
  build: { context: ., args: { EXTRAS: "[ray]" } }
  image: druide-ray
  profiles: [ray]
  shm_size: 512m
  environment:
    <<: *settings
    RAY_AUTH_TOKEN: ${RAY_AUTH_TOKEN:-}

services:
  druide: *server

  # The image's user needs the host's group of each device: `stat -c %g /dev/ttyUSB0`.
  serial:
    <<: *server
    profiles: [serial]
    devices: [&serial-device "${SERIAL_DEVICE:-/dev/ttyUSB0}:/dev/ttyUSB0"]
    group_add: [&serial-group "${SERIAL_GID:-20}"]

  capture: &capture
    <<: *server
    profiles: [capture]
    command: [serve, --stream, capture=/dev/video0]
    devices: [&video-device "${VIDEO_DEVICE:-/dev/video0}:/dev/video0"]
    group_add: [&video-group "${VIDEO_GID:-44}"]

  # An EVI-D100 needs both: a serial line, and a grabber for its video.
  serial-capture:
    <<: *capture
    profiles: [serial-capture]
    devices: [*serial-device, *video-device]
    group_add: [*serial-group, *video-group]

  # Sony's IP cameras answer to port 52381, whichever port asked.
  visca-ip:
    <<: *server
    profiles: [visca-ip]
    ports: [*console, "52381:52381/udp"]

  # Set RAY_AUTH_TOKEN to a secret, then `docker compose up ray-head ray-node --scale ray-node=2`.
  # Ray's ports are not published.
  ray-head:
    <<: [*ray, *server]
    entrypoint: [sh, -c]
    command:
      - >-
        ray start --head --port 6379 --include-dashboard false --object-store-memory 200000000
        && exec druide serve --ray auto

  ray-node:
    <<: [*ray, *image]
    restart: unless-stopped
    depends_on: { ray-head: { condition: service_healthy } }
    healthcheck: { disable: true }
    entrypoint: [ray, start, --block, --address, "ray-head:6379", --object-store-memory, "200000000"]

  sample-clip:
    <<: *image
    profiles: [sample]
    command: [draw, "あいうえお", --output, /data/signer.mp4]
    volumes: ["sample:/data"]

  camera:
    image: bluenviron/mediamtx:1.17.1-ffmpeg
    profiles: [sample]
    depends_on: { sample-clip: { condition: service_completed_successfully } }
    working_dir: /sample
    command: [/mediamtx.yml]
    volumes: ["./docker/mediamtx.yml:/mediamtx.yml:ro", "sample:/sample:ro"]

volumes:
  data:
  sample:
