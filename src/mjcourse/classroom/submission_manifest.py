"""`mjc-submission.json`: the release that a submission was made in, and a hash of each file."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

SUBMISSION_MANIFEST = "mjc-submission.json"


class SubmissionManifest(Struct, frozen=True):
    format: Literal[1]
    release: Annotated[str, Meta(pattern=r"^[ -~]*\Z")] | None
    """Empty if the work was not done in a release."""
    files: dict[str, str]
    """The hash of each file, by its path from this file's folder."""
    created: str = ""
