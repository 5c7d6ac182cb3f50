"""Keep tracebacks for faults of the product. Any other trouble gets one line."""

from logging import LogRecord

from django.core.exceptions import DisallowedHost

from jobs.outages import explain, is_outage


def shorten(record: LogRecord) -> bool:
    error = record.exc_info[1] if record.exc_info else None
    if isinstance(error, DisallowedHost):
        line = "A request came by an address that is not this server's. To allow one, give `serve` its --url."
    elif isinstance(error, Exception) and is_outage(error):
        line = explain(error)
    elif record.name == "celery.worker.consumer.consumer":  # It speaks only of its connection.
        line = "The broker cannot be reached. Jobs go on, since workers also find them in the database."
    else:
        return True
    record.msg, record.args, record.exc_info = line, (), None
    return True
