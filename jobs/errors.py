class UserError(ValueError):
    """A failure that the user can put right. Its message is one sentence, shown as it is on pages and in commands."""


class Cancelled(Exception):
    """The user cancelled the job, which should now remove what it left half done."""


class Interrupted(BaseException):
    """The job goes on in another attempt. Not an Exception, so that clean-up code leaves its checkpoint alone."""
