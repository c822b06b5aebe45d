"""The tests that run under Wine unless others are named."""

TESTS = ("tests/windows",)
