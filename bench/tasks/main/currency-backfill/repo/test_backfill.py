import unittest

from backfill import currency_for


class CurrencyTest(unittest.TestCase):
    def test_known_country(self):
        self.assertEqual(currency_for("GB"), "GBP")

    def test_unknown_country_is_an_error(self):
        self.assertRaises(KeyError, currency_for, "ZZ")
