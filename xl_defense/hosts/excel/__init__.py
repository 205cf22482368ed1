"""Excel: xlwings functions, and the add-in that calls them."""
