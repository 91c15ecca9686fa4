"""Every row of the suite, in the table's order."""

from . import rows_of_searches, rows_of_single_calls

ROWS = rows_of_searches.ROWS + rows_of_single_calls.ROWS
