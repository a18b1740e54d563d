"""Adapting to a signer, and the chart of signs."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Depends, Query

from druide.api.dependencies import PICTURE_BODY, ServiceDep, Upload
from druide.signers import Signers
from druide.signs.samples import teachable_kana
from druide.streams import jobs
from druide.wire.signers import KanaSign, PersonName, Signer

router = APIRouter(prefix="/v1", tags=["signers"])


async def _signers(service: ServiceDep) -> Signers:
    return Signers(service.store)


async def _kana(kana: Annotated[str, Query(max_length=8, description="A still kana: あ")]) -> str:
    return teachable_kana(kana)


SignersDep = Annotated[Signers, Depends(_signers)]
Kana = Annotated[str, Depends(_kana)]


@router.post("/signers/{name}/samples", status_code=201, openapi_extra=PICTURE_BODY)
async def add_sample(
    name: PersonName, kana: Kana, picture: Upload, signers: SignersDep, service: ServiceDep
) -> Signer:
    """Show how this signer makes a kana. Streams with `signer=` use the sample at once.

    The raised hand's landmarks are kept, and the picture is not. Either hand will do, mirrored or
    not. The newest 10 samples of each kana count.
    """
    signer = signers.add(name, kana, await service.pool.run(jobs.sample_hand, picture))
    service.streams.refresh_enrolments()
    return signer


@router.delete("/signers/{name}/samples", status_code=204)
async def forget_samples(
    name: PersonName, kana: Kana, signers: SignersDep, service: ServiceDep
) -> None:
    """Forget this signer's samples of one kana."""
    signers.forget_kana(name, kana)
    service.streams.refresh_enrolments()


@router.get("/signers")
async def list_signers(signers: SignersDep) -> list[Signer]:
    return await asyncio.to_thread(signers.all)


@router.get("/signers/{name}")
async def get_signer(name: PersonName, signers: SignersDep) -> Signer:
    return signers.get(name)


@router.delete("/signers/{name}", status_code=204)
async def forget_signer(name: PersonName, signers: SignersDep, service: ServiceDep) -> None:
    """Erase the samples. Streams that chose this signer carry on without them."""
    signers.forget(name)
    service.streams.refresh_enrolments()


@router.get("/kana")
async def list_signs(service: ServiceDep) -> list[KanaSign]:
    """Every character that can be read, with the hand shapes that were fitted for it."""
    return await service.pool.run(jobs.kana_chart, b"")
