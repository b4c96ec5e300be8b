"""Names for documents in an export, where a format needs them to be safe and distinct."""

import re
from collections import Counter

_UNSAFE_IN_FILE_NAME = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^[. ]|[. ~]$')
_MAX_FILE_BYTES = 180  # Leaves room for a number and a suffix in the usual 255.


class UniqueNames:
    """Numbers the repeats. Case does not count, as on Windows and macOS."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def take(self, name: str) -> str:
        unique, key = name, name.casefold()
        while unique.casefold() in self._uses:
            self._uses[key] += 1
            unique = f"{name}-{self._uses[key]}"
        self._uses[unique.casefold()] = 1
        return unique

    def take_file(self, name: str) -> str:
        short = name.encode()[:_MAX_FILE_BYTES].decode(errors="ignore")
        return self.take(_UNSAFE_IN_FILE_NAME.sub("_", short))
