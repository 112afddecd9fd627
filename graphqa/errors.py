"""The errors that GraphQA raises. Each message names the thing, the cause and the next step."""


class GraphQAError(Exception):
    """Base of every error that GraphQA raises on purpose."""


class InputError(GraphQAError):
    """A question, file, option or stored format that cannot be used. Commands exit with 2."""


class BackendError(GraphQAError):
    """The store, the disk or the encoder failed. Commands exit with 3."""


class TooLargeError(InputError):
    """A query would pair up more things than memory can be trusted to hold."""
