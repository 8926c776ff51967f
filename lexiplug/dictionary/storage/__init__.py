"""The SQLite file, its tables, and the rows that entries are stored as."""
