"""Enrolling people, so that results name them and a camera can follow one of them."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Depends

from druide.api.dependencies import PICTURE_BODY, ServiceDep, Upload
from druide.people import People
from druide.streams import jobs
from druide.wire.people import EnrolledPerson
from druide.wire.signers import PersonName

router = APIRouter(prefix="/v1/people", tags=["people"])


async def _people(service: ServiceDep) -> People:
    return People(service.store)


PeopleDep = Annotated[People, Depends(_people)]


@router.post("/{name}/photos", status_code=201, openapi_extra=PICTURE_BODY)
async def add_photo(
    name: PersonName, picture: Upload, people: PeopleDep, service: ServiceDep
) -> EnrolledPerson:
    """Enrol the one face in a photo. About five photos a person work best.

    Streams with `with=person` use it at once. The photo is not kept. This is for choosing whom a
    camera follows, never for authentication.
    """
    person = people.add(name, await service.pool.run(jobs.face_signature, picture))
    service.streams.refresh_enrolments()
    return person


@router.get("")
async def list_people(people: PeopleDep) -> list[EnrolledPerson]:
    return await asyncio.to_thread(people.all)


@router.get("/{name}")
async def get_person(name: PersonName, people: PeopleDep) -> EnrolledPerson:
    return people.get(name)


@router.delete("/{name}", status_code=204)
async def forget_person(name: PersonName, people: PeopleDep, service: ServiceDep) -> None:
    """Erase the person from the database file and from every running stream."""
    people.forget(name)
    await service.cameras.forget_person(name)
    service.streams.refresh_enrolments()
