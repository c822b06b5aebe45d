"""The shapes of the boards, where their holds are, and the wall that a problem makes on one."""
