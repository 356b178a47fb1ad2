"""The database file: transactions, its schema and format, snapshots and limits."""
