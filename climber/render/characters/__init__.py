"""The drawn people: the climber, the belayer and the sentries."""
