import sys
import unittest


class MockTest(unittest.TestCase):
    def test_interpreter_is_python_3(self):
        print("Python tests ran in", sys.executable)
        self.assertEqual(sys.version_info.major, 3)
