import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download
from tqdm import tqdm  # type: ignore[import-untyped]


def download(
    repository: str, name: str, folder: Path | None, report: Callable[[int, int], None]
) -> Path:
    """Download a file into `folder`, or the hub's cache. `report` gets bytes done and in all."""

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": io.StringIO(), "mininterval": 1})

        def display(self, *args: Any, **options: Any) -> None:
            report(int(self.n), int(self.total or 0))

        def update_transfer(self, *args: Any, **options: Any) -> None:
            """Without this, the hub would open a second bar for the bytes on the wire."""

        set_transfer_postfix_str = update_transfer

    # With token=False, it does not read the user's Hugging Face key.
    return Path(hf_hub_download(repository, name, local_dir=folder, token=False, tqdm_class=Bar))
