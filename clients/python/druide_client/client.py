"""The way in: one server, and what it holds."""

import os
import ssl
from typing import Self, Unpack

from .camera import Camera
from .link import Link, Picture, parse, route
from .live import Live
from .options import CameraKeywords, LiveKeywords, PictureKeywords, SourceKeywords
from .stream import Stream
from .wire.cameras import CameraStatus
from .wire.people import EnrolledPerson
from .wire.results import FrameResult
from .wire.signers import Signer
from .wire.skin import SkinMethod, SkinOutput
from .wire.streams import StreamInfo


class Client:
    """Threads may share one."""

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        token: str | None = None,
        *,
        timeout: float = 30.0,
        tls: ssl.SSLContext | None = None,
    ) -> None:
        """`token` is the server's token or a caption key; by default, DRUIDE_TOKEN."""
        token = os.environ.get("DRUIDE_TOKEN") if token is None else token
        self._link = Link(url, token, timeout, tls)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._link.close()

    def analyze(self, picture: Picture, **options: Unpack[PictureKeywords]) -> FrameResult:
        """The faces, hands and kana in one picture."""
        answer = self._link.request("POST", "analyze", query=options, picture=picture)
        return parse(FrameResult, answer)

    def skin(
        self,
        picture: Picture,
        *,
        method: SkinMethod | None = None,
        output: SkinOutput | None = None,
    ) -> bytes:
        """The picture's skin, as a PNG."""
        query = {"method": method, "output": output}
        return self._link.request("POST", "skin", query=query, picture=picture)

    def live(
        self, id: str | None = None, *, drop: bool = False, **options: Unpack[LiveKeywords]
    ) -> Live:
        """Open a socket for video. With `id` it is a stream that others can watch.

        With `drop`, pictures sent faster than the server reads them are skipped, unanswered.
        """
        # A program may send a whole recording before it reads a result.
        socket = self._link.socket("live", {"id": id, "drop": drop, **options}, backlog=None)
        return Live(socket, self._link.timeout)

    def streams(self) -> list[StreamInfo]:
        return parse(list[StreamInfo], self._link.request("GET", "streams"))

    def stream(self, id: str) -> Stream:
        return Stream(self._link, id)

    def add_stream(self, id: str, url: str, **options: Unpack[SourceKeywords]) -> Stream:
        """Have the server pull RTSP or MJPEG video. It keeps the stream until that is deleted."""
        self._link.request("POST", "streams", json={"id": id, "url": url, **options})
        return self.stream(id)

    def cameras(self) -> list[CameraStatus]:
        return parse(list[CameraStatus], self._link.request("GET", "cameras"))

    def camera(self, id: str) -> Camera:
        return Camera(self._link, id)

    def add_camera(self, id: str, url: str, **options: Unpack[CameraKeywords]) -> Camera:
        self._link.request("POST", "cameras", json={"id": id, "url": url, **options})
        return self.camera(id)

    def signers(self) -> list[Signer]:
        return parse(list[Signer], self._link.request("GET", "signers"))

    def add_sample(self, signer: str, kana: str, picture: Picture) -> Signer:
        """Show how a signer makes a still kana."""
        path = f"{route('signers', signer)}/samples"
        return parse(
            Signer, self._link.request("POST", path, query={"kana": kana}, picture=picture)
        )

    def forget_samples(self, signer: str, kana: str) -> None:
        self._link.request("DELETE", f"{route('signers', signer)}/samples", query={"kana": kana})

    def forget_signer(self, name: str) -> None:
        self._link.request("DELETE", route("signers", name))

    def people(self) -> list[EnrolledPerson]:
        return parse(list[EnrolledPerson], self._link.request("GET", "people"))

    def add_photo(self, person: str, picture: Picture) -> EnrolledPerson:
        """Enrol the one face in a picture."""
        path = f"{route('people', person)}/photos"
        return parse(EnrolledPerson, self._link.request("POST", path, picture=picture))

    def forget_person(self, name: str) -> None:
        self._link.request("DELETE", route("people", name))
