"""Files in, records out. One module per format; `reading.Reading` recognises a file and streams it."""
