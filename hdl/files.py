"""Reading the files that users write."""

from io import BytesIO, TextIOWrapper
from pathlib import Path

from .errors import BadInput


def read_text(path: Path, most_bytes: int) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(most_bytes + 1)
        if len(content) > most_bytes:
            raise BadInput(f"{path} is larger than the limit of {most_bytes // 1024} KB")
        return TextIOWrapper(BytesIO(content), "utf-8-sig").read().replace("\N{NO-BREAK SPACE}", " ")
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path} is not UTF-8 text; save it as UTF-8") from None
