"""A camera's lens and picture settings, and what it says of itself."""

from typing import Any

from druide.errors import DruideError
from druide.ptz.head import Head
from druide.ptz.visca import commands
from druide.ptz.visca.commands import SETTINGS, Inquiry
from druide.ptz.visca.station import RefusedError
from druide.wire.cameras import CameraInfo, CameraSettings

_ENDS = ("left", "right", "top", "bottom")
_MOTIONS = ("idle", "moving", "done", "failed")
_READINESS = ("not initialised", "initialising", "ready", "failed")


async def write_settings(head: Head, settings: CameraSettings) -> None:
    wanted = settings.model_dump(exclude_none=True)
    # Standby goes last, as a camera in standby takes nothing else.
    for name in sorted(SETTINGS, key=lambda name: name == "power" and not settings.power):
        if name in wanted:
            try:
                await head.send(SETTINGS[name].command(wanted[name]))
            except RefusedError as error:
                error.args = (f"{name}: {error}",)
                raise


async def read_settings(head: Head) -> CameraSettings:
    values: dict[str, Any] = {}
    for name, setting in SETTINGS.items():
        answer = await _ask(head, setting.inquiry)
        values[name] = setting.read(answer) if answer else None
    # Built unchecked: some makes answer with values outside Sony's ranges.
    return CameraSettings.model_construct(None, **values)


async def read_info(head: Head) -> CameraInfo:
    info: dict[str, Any] = dict.fromkeys(CameraInfo.model_fields)
    if version := await _ask(head, commands.VERSION):
        vendor, model, rom = version[:6].hex(" ", 2).upper().split()
        info |= {"vendor": vendor, "model": model, "rom": rom, "sockets": version[6]}
    if codes := await _ask(head, commands.TOP_SPEEDS):
        info["top_speed_codes"] = tuple(codes)
    if preset := await _ask(head, commands.LAST_PRESET):
        info["last_preset"] = preset[0]
    if system := await _ask(head, commands.VIDEO_SYSTEM):
        info["video_system"] = {0: "NTSC", 1: "PAL"}.get(system[0])
    if status := await _ask(head, commands.HEAD_STATUS):
        bits = int.from_bytes(status)
        info["at_ends"] = [end for place, end in enumerate(_ENDS) if bits >> place & 1]
        info |= {"motion": _MOTIONS[bits >> 10 & 3], "head": _READINESS[bits >> 12 & 3]}
    return CameraInfo(**info)


async def _ask(head: Head, inquiry: Inquiry) -> bytes | None:
    """None when the camera is there but will not answer this."""
    try:
        return await head.ask(inquiry)
    except DruideError:
        if not head.station.online:
            raise
        return None
