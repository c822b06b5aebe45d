"""The wall editor's screen. The edits themselves are in ``climber.editor``."""
