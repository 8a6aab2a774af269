"""Output files, written whole or not at all."""

from __future__ import annotations

import os
import secrets
import shutil
from pathlib import Path

from exactropy.errors import InputError


def write_whole(path: str | os.PathLike[str], content: bytes) -> None:
    """Write beside the target, then rename, so that a failure leaves the old file as it was."""
    target = Path(path)
    try:
        if target.exists() and not target.is_file():  # a device or a pipe, such as /dev/stdout
            target.write_bytes(content)
        else:
            _replace(target.resolve(), content)
    except OSError as error:
        raise InputError(f"cannot write {target}: {error.strerror}") from None


def _replace(target: Path, content: bytes) -> None:
    draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}")
    try:
        draft.write_bytes(content)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
