"""What a run's options ask for from the store."""

from druide.pipeline.enrolments import Enrolments
from druide.signers import Signers
from druide.store import Store
from druide.wire.options import PictureOptions


def load_enrolments(store: Store, options: PictureOptions) -> Enrolments:
    return Enrolments(
        signer=Signers(store).samples(options.signer) if options.signer else {},
    )
