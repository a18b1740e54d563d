"""Real cameras for tests, all on loopback: mediamtx, and small servers that misbehave."""

import base64
import contextlib
import hashlib
import json
import socket
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import av

from tests.needs import program
from tests.server import free_port, wait_for

USER = "cam"
PASSWORD = "m4rker@/#?%41^! +z"  # mediamtx cannot take a colon; `http_camera` can
LOGIN = {"username": USER, "password": PASSWORD}


def write_clip(path, images, rate, codec="libx264"):
    """As a camera encodes: no B-frames, and a keyframe each second."""
    params = f"keyint={rate}:min-keyint={rate}:bframes=0:scenecut=0"
    options = {"x264-params": params, "x265-params": f"{params}:log-level=none:open-gop=0"}
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, rate, options={**options, "preset": "veryfast"})
        for image in images:
            if not stream.codec_context.is_open:
                stream.height, stream.width = image.shape[:2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(image, "rgb24")))
        container.mux(stream.encode())
    return path


class RtspServer:
    """mediamtx, looping each of `clips` ({path name: file}). Readers need `LOGIN`."""

    def __init__(self, folder, clips):
        self.port, self.tls_port = free_port(), free_port()
        self._folder = folder
        rtp = free_port() & ~1
        key, self.certificate = folder / "key.pem", folder / "certificate.pem"
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=camera"
        request += " -addext subjectAltName=IP:127.0.0.1"
        subprocess.run(
            [program("openssl"), *request.split(), "-keyout", key, "-out", self.certificate],
            check=True,
            capture_output=True,
        )
        digest = base64.b64encode(hashlib.sha256(PASSWORD.encode()).digest()).decode()
        looped = {"alwaysAvailable": True}
        config = {
            "rtspAddress": f"127.0.0.1:{self.port}",
            "rtspsAddress": f"127.0.0.1:{self.tls_port}",
            "rtpAddress": f"127.0.0.1:{rtp}",
            "rtcpAddress": f"127.0.0.1:{rtp + 1}",
            "srtpAddress": f"127.0.0.1:{rtp + 2}",
            "srtcpAddress": f"127.0.0.1:{rtp + 3}",
            "rtspTransports": ["tcp", "udp"],
            "rtspEncryption": "optional",
            "rtspServerKey": str(key),
            "rtspServerCert": str(self.certificate),
            **dict.fromkeys(["rtmp", "hls", "webrtc", "srt"], False),
            "authInternalUsers": [
                {"user": USER, "pass": f"sha256:{digest}", "permissions": [{"action": "read"}]},
                {"user": "any", "permissions": [{"action": "publish"}]},
            ],
            "paths": {
                **{name: {**looped, "alwaysAvailableFile": str(clips[name])} for name in clips},
                "all_others": {},
            },
        }
        (folder / "mediamtx.yml").write_text(json.dumps(config))

    def url(self, name):
        return f"rtsp://127.0.0.1:{self.port}/{name}"

    def secure_url(self, name):
        """Its certificate is self-signed."""
        return f"rtsps://127.0.0.1:{self.tls_port}/{name}"

    def start(self):
        log = self._folder / "mediamtx.log"
        with log.open("w") as output:
            self.process = subprocess.Popen(
                [program("mediamtx"), "mediamtx.yml"], cwd=self._folder, stdout=output
            )

        def listening():
            assert self.process.poll() is None, log.read_text()
            return "[RTSPS] listener opened" in log.read_text()

        wait_for(listening, "mediamtx")
        return self

    def stop(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    @contextlib.contextmanager
    def publishing(self, name, clips, *options):
        """Send what the loop of a file cannot: a change of size, or damaged packets."""
        # A playlist, since -stream_loop closes a bitstream filter at the end of its first round.
        playlist = self._folder / f"{name}.txt"
        playlist.write_text("".join(f"file '{clip}'\n" for clip in clips) * 1000)
        source = ["-re", "-f", "concat", "-safe", "0", "-i", playlist]
        output = ["-c", "copy", *options, "-f", "rtsp", "-rtsp_transport", "tcp", self.url(name)]
        command = [program("ffmpeg"), "-nostdin", "-v", "fatal", *source, *output]
        with subprocess.Popen(command) as publisher:
            try:
                yield self.url(name)
            finally:
                publisher.kill()


@contextlib.contextmanager
def silent_camera():
    """It takes connections and says nothing."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"rtsp://127.0.0.1:{listener.getsockname()[1]}/stream"


@contextlib.contextmanager
def http_camera(jpeg, rate=10, redirect=None, login=None):
    """Motion JPEG of one picture at /video; a web page elsewhere."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            basic = login and f"Basic {base64.b64encode(login.encode()).decode()}"
            if self.headers["Authorization"] != basic:
                self.send_response(401)
                self.send_header("WWW-Authenticate", 'Basic realm="camera"')
                self.end_headers()
                return
            self.send_response(302 if redirect else 200)
            if redirect:
                self.send_header("Location", redirect)
            video = self.path == "/video"
            kind = "multipart/x-mixed-replace; boundary=next" if video else "text/html"
            self.send_header("Content-Type", kind)
            self.end_headers()
            head = f"--next\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
            with contextlib.suppress(OSError):
                while video and not stopped.is_set():
                    self.wfile.write(head.encode() + jpeg + b"\r\n")
                    time.sleep(1 / rate)
                self.wfile.write(b"<html>Not a camera</html>\r\n")

        def log_message(self, *_):
            pass

    stopped = threading.Event()
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            stopped.set()
            server.shutdown()
