CREATE SCHEMA IF NOT EXISTS recsql;

-- One row for each of ratings, users and items that has been loaded.
CREATE TABLE IF NOT EXISTS recsql.sources (
    role VARCHAR NOT NULL,
    source VARCHAR NOT NULL,  -- the file, frame or table that it last came from
    in_place BOOLEAN NOT NULL,  -- whether it is read from the user's own table
    stored_in VARCHAR NOT NULL,  -- the table that holds the rows, as SQL names it
    query VARCHAR NOT NULL,  -- reads those rows; the views are rebuilt from it when ids widen
    columns MAP(VARCHAR, VARCHAR) NOT NULL,  -- the source's column for each meaning
    zero VARCHAR  -- the option of that name, which later appends inherit
);
