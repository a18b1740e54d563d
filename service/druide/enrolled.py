"""What a run's options ask for from the store."""

from druide.faces.gallery import Gallery
from druide.people import People
from druide.pipeline.enrolments import Enrolments
from druide.signers import Signers
from druide.store import Store
from druide.wire.options import PictureOptions


def load_enrolments(store: Store, options: PictureOptions) -> Enrolments:
    return Enrolments(
        signer=Signers(store).samples(options.signer) if options.signer else {},
        people=People(store).gallery() if "person" in options.extras else Gallery(),
    )
