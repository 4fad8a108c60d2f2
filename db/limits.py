"""Size limits on what users bring, set well above real use."""

import re

from storyjury.db.errors import UserError

MAX_FILE_BYTES = 1 << 30
MAX_PHOTO_BYTES = 100 << 20
MAX_PHOTO_PIXELS = 250_000_000
MAX_STORY_CHARACTERS = 50_000
MAX_SEQUENCE_PHOTOS = 20

_NAME = re.compile(r"\w([\w.+-]{0,78}[\w+])?")


def check_name(what: str, name: str) -> str:
    """Refuse a name that could not also be a folder's name or part of a link."""
    if not _NAME.fullmatch(name):
        raise UserError(
            f"{name!r} cannot name a {what}. Use up to 80 letters, digits and _ . + -, "
            "beginning and ending with a letter or digit."
        )
    return name
