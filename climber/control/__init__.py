"""From targets and aims to joint torques."""
