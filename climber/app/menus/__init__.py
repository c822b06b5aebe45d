"""The menus: title, level picker, settings, pause and results."""
