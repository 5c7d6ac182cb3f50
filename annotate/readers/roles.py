"""What a table's column can hold."""

from annotate.readers.record import FIELDS

# Beside the fields: one annotator's answers, the time of day of a date, and the export's own `context`.
ANSWERS, CLOCK, CONTEXT, META, IGNORE = "answers", "time_of_day", "context", "meta", "ignore"
ROLES = (*FIELDS, ANSWERS, CLOCK, CONTEXT, META, IGNORE)
REPEATABLE = (ANSWERS, META, IGNORE)
