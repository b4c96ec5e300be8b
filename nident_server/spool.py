"""kombu's filesystem transport, made safe against half-written messages.

The stock channel writes a message in place, so a worker that polls at that moment, or after a
full disk or a crash, reads half of one and exits. Here a message appears by an atomic rename.
"""

import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps, loads


class Channel(filesystem.Channel):
    # kombu's two base classes name the second argument differently.
    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        draft = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}.draft")
        draft.parent.mkdir(exist_ok=True)  # Somebody may have emptied the queue by removing it.
        try:
            draft.write_text(dumps(payload))
            draft.rename(draft.with_suffix(f".{queue}.msg"))
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in sorted(Path(self.data_folder_in).glob(f"*.{queue}.msg")):
            try:
                content = path.read_bytes()
                path.unlink()  # Of two workers, only one succeeds here.
                return loads(content)
            except (FileNotFoundError, ValueError):
                continue  # Taken, or damaged by a power cut: the sweep sends its job again.
        raise Empty

    def _queue_bind(self, *args: Any) -> None:
        """Every message names its queue, so there is no routing table to keep on disk."""

    def get_table(self, exchange: str) -> list[Any]:
        return [filesystem.exchange_queue_t(exchange, "", exchange)]


class Transport(filesystem.Transport):
    Channel = Channel
