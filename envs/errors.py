"""The one exception that means "your input is wrong", as opposed to "Nought has a bug"."""


class UserError(ValueError):
    """A mistake that the user can fix. Commands print its message and exit with status 2."""
