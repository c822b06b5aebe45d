"""The compiled tick: from the drive law's inputs, through the IK tasks, to the muscles' plan."""
