"""What users have taught the engines. It is plain data, so that it can be sent to a worker."""

from dataclasses import dataclass, field

from druide.arrays import Floats
from druide.faces.gallery import Gallery


@dataclass(frozen=True, slots=True)
class Enrolments:
    signer: dict[str, Floats] = field(default_factory=dict)
    """The chosen signer's samples: for each kana, (n, 21, 3) landmarks of a right hand."""
    people: Gallery = field(default_factory=Gallery)


NO_ENROLMENTS = Enrolments()
