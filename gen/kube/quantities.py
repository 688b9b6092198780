"""Resource quantities, as whole numbers of billionths: the finest that Kubernetes keeps."""

import re
from functools import lru_cache

UNIT = 10**9

_QUANTITY = re.compile(
    r"([+-]?)(?=\.?[0-9])([0-9]{0,100})(?:\.([0-9]{0,100}))?(?:([KMGTPE])i|[eE]([+-]?[0-9]{1,3})|([numkMGTPE]))?"
)
_DECIMAL = {"n": -9, "u": -6, "m": -3, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}


@lru_cache(maxsize=4096)
def parse_quantity(value: str | float) -> int:
    match = _QUANTITY.fullmatch(str(value))
    if not match:
        raise ValueError(_advice(str(value)))
    sign, whole, fraction, binary, exponent, decimal = match.groups("")
    amount: int = int(whole + fraction) * 1024 ** ("KMGTPE".index(binary) + 1 if binary else 0)
    power = 9 - len(fraction) + (int(exponent) if exponent else _DECIMAL.get(decimal, 0))
    billionths: int = amount * 10**power if power >= 0 else -(-amount // 10**-power)
    return -billionths if sign == "-" else billionths


def parse_amount(text: str) -> int:
    """A quantity of something that a node has or a pod needs."""
    if (amount := parse_quantity(text)) < 0:
        raise ValueError("it is negative")
    return amount


def _advice(text: str) -> str:
    if near := re.fullmatch(r"([0-9.]+) ?([kmgtp])i?b?", text, re.IGNORECASE):
        return f"write {near[1]}{near[2].upper()}i"
    return "write a number with an optional suffix, like 2, 500m or 256Mi"


def is_whole(billionths: int) -> bool:
    """The API server's test, which first rounds up to thousandths."""
    return -(-billionths // 10**6) % 1000 == 0
