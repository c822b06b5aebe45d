"""A fast, approximate model of reach and balance, which proposes moves."""
