"""The most that a file may hold. docs/files.md states the same figures."""

FILE_BYTES = 16 * 2**30
UNPACKED_BYTES = 64 * 2**30
# Tweets pack to a fifth or a tenth of their size. The ratio applies past FREE_BYTES, so small files are never refused.
PACKING_RATIO = 300
FREE_BYTES = 16 * 2**20
MEMBERS = 10_000
LINE_CHARACTERS = 32_000_000
NESTING = 50
COLUMNS = 2_000
# A workbook is unpacked into memory, one sheet at a time.
WORKBOOK_BYTES = 2 * 2**30
REPACKED_BYTES = 200 * 2**20
SHEET_CELLS = 30_000_000
# X's longest posts have 25,000 characters, and a spreadsheet's cell holds 32,767.
TEXT_CHARACTERS = 30_000
NAME_CHARACTERS = 200
