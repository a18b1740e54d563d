"""People whom the service can name."""

from pydantic import BaseModel, Field


class EnrolledPerson(BaseModel):
    name: str
    photos: int = Field(description="How many photos were enrolled. None of them is kept")
