"""How a run's time and its joules are written on the screen."""

MOST_SECONDS = 120.0  # that are not given in minutes


def time_text(seconds: float) -> str:
    if seconds < MOST_SECONDS:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds, 1), 60)
    return f"{minutes:.0f}:{rest:04.1f}"


def joules_text(joules: float) -> str:
    return f"{joules:,.0f} J"
