-- Whether nobody has put a table or a view into the current database.
SELECT NOT EXISTS (FROM information_schema.tables WHERE table_catalog = current_database());
