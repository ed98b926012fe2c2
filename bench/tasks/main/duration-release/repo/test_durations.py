import unittest

from durations import seconds


class SecondsTest(unittest.TestCase):
    def test_mixed_units(self):
        self.assertEqual(seconds("1h30m"), 5400)

    def test_bare_number(self):
        self.assertRaises(ValueError, seconds, "90")
