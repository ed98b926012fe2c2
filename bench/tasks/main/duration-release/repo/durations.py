import re

UNITS = {"s": 1, "m": 60, "h": 3600}


def seconds(text: str) -> int:
    if not re.fullmatch(r"(\d+[a-z])+", text):
        raise ValueError(f"Not a duration: {text}")
    return sum(int(count) * UNITS[unit] for count, unit in re.findall(r"(\d+)([a-z])", text))
