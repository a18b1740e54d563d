"""Skin segmentation of one picture."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from druide.api.dependencies import PICTURE_BODY, ServiceDep, Upload
from druide.streams import jobs
from druide.wire.skin import SkinOptions

router = APIRouter(prefix="/v1", tags=["analysis"])


@router.post(
    "/skin",
    response_class=Response,
    responses={200: {"content": {"image/png": {}}}},
    openapi_extra=PICTURE_BODY,
)
async def skin(
    service: ServiceDep, options: Annotated[SkinOptions, Query()], picture: Upload
) -> Response:
    """Segment the skin in one picture. A mask is 255 on skin and 0 elsewhere."""
    return Response(await service.pool.run(jobs.skin, picture, options), media_type="image/png")
