def invoice_number(issued: int) -> str:
    """The number of the next invoice, when this system has issued `issued` so far."""
    return str(issued + 1)
