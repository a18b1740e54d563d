"""A pan-tilt-zoom camera on the server. Angles are degrees, positive to the right and up."""

from typing import Unpack

from .link import Fields, Link, parse, route
from .options import DriveKeywords, FollowKeywords, MoveKeywords
from .wire.cameras import CameraSettings, CameraStatus

# Moves and calibration answer when they are done. The server has its own, tighter deadlines.
ORDER_TIMEOUT = 600.0


class Camera:
    def __init__(self, link: Link, id: str) -> None:
        self.id = id
        self._link = link
        self._path = route("cameras", id)

    def status(self) -> CameraStatus:
        return parse(CameraStatus, self._link.request("GET", self._path))

    def delete(self) -> None:
        self._link.request("DELETE", self._path)

    def move(self, **position: Unpack[MoveKeywords]) -> CameraStatus:
        """Returns on arrival. An omitted axis stays where it is."""
        return self._order("POST", "move", position, ORDER_TIMEOUT)

    def drive(self, **speeds: Unpack[DriveKeywords]) -> CameraStatus:
        """Degrees a second, and zoom from -1 to 1. Returns at once, and stops after `seconds`."""
        return self._order("POST", "drive", speeds)

    def stop(self) -> CameraStatus:
        return self._order("POST", "stop")

    def home(self) -> CameraStatus:
        return self._order("POST", "home", timeout=ORDER_TIMEOUT)

    def store_preset(self, number: int) -> CameraStatus:
        """Presets count from 0."""
        return self._order("PUT", f"presets/{number:d}")

    def recall_preset(self, number: int) -> CameraStatus:
        return self._order("POST", f"presets/{number:d}/recall", timeout=ORDER_TIMEOUT)

    def follow(self, stream: str, **how: Unpack[FollowKeywords]) -> CameraStatus:
        """Follow a face in the stream that shows this camera's picture: by default the main one."""
        return self._order("PUT", "follow", {"stream": stream, **how})

    def stop_following(self) -> None:
        self._link.request("DELETE", f"{self._path}/follow")

    def calibrate(self, stream: str | None = None) -> CameraStatus:
        return self._order("POST", "calibrate", {"stream": stream}, ORDER_TIMEOUT)

    def settings(self) -> CameraSettings:
        return parse(CameraSettings, self._link.request("GET", f"{self._path}/settings"))

    def change_settings(self, settings: CameraSettings) -> CameraSettings:
        changes = settings.model_dump(exclude_none=True)
        answer = self._link.request("PATCH", f"{self._path}/settings", json=changes)
        return parse(CameraSettings, answer)

    def _order(
        self, method: str, action: str, json: Fields | None = None, timeout: float | None = None
    ) -> CameraStatus:
        answer = self._link.request(method, f"{self._path}/{action}", json=json, timeout=timeout)
        return parse(CameraStatus, answer)
