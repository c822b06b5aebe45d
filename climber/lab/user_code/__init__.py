"""Drive laws, grip models and fatigue models that users write, and the checks on them."""
