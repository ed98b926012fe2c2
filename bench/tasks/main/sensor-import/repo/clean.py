def clean(rows: list) -> list:
    """Takes and returns (station, temperature) pairs, oldest first."""
    # TODO: a rolling median would get rid of spikes
    return [(station, value) for station, value in rows]
