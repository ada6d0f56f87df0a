"""The one exception that means "the input is at fault". Anything else that is raised is a bug."""


class InputError(ValueError):
    """Its message is whole sentences for the user, and names the cause. Code tells causes apart by subclass."""
