"""The tables in CSV files and sheets: finding them, typing their columns, and querying them."""
