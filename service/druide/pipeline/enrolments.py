"""What users have taught the engines. It is plain data, so that it can be sent to a worker."""

from dataclasses import dataclass, field

from druide.arrays import Floats


@dataclass(frozen=True, slots=True)
class Enrolments:
    signer: dict[str, Floats] = field(default_factory=dict)
    """The chosen signer's samples: for each kana, (n, 21, 3) landmarks of a right hand."""


NO_ENROLMENTS = Enrolments()
