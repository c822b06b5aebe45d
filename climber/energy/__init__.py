"""Drive laws and the ledger: pure functions of arrays."""
