"""The ragdoll: its skeleton, its dynamics, its anchors and their grip."""
