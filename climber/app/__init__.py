"""The game, its menus, the replay viewer and the editor's screen: all that opens a window."""
