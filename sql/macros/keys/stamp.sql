-- recsql.meta's stamp as a constant, which costs a list no scan.
CREATE OR REPLACE MACRO recsql._file_stamp() AS '@stamp';
