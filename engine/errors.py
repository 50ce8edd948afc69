class WeaksideError(Exception):
    """A mistake in what a user gave, told in one line that names the cause."""
