"""What a key gives on the Russian keyboard layout, and on the English one."""

from collections.abc import Collection

_RUSSIAN = "ёйцукенгшщзхъфывапролджэячсмитьбю"
_ENGLISH = "`qwertyuiop[]asdfghjkl;'zxcvbnm,."
_SHIFTED = '~QWERTYUIOP{}ASDFGHJKL:"ZXCVBNM<>'


def aliases(keys: Collection[str]) -> dict[str, str]:
    """The Russian letters that are none of `keys`, each with the character that is on the same key."""
    pairs = zip(_RUSSIAN + _RUSSIAN.upper(), _ENGLISH + _SHIFTED, strict=True)
    return {russian: english for russian, english in pairs if russian.lower() not in keys}
