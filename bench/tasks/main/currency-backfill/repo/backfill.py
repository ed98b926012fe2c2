CURRENCIES = {"US": "USD"}


def currency_for(country: str) -> str:
    return CURRENCIES[country]
