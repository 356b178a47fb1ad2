-- Similarity by attributes. Each macro takes the name of a table with `id, attribute, value`.
-- `_late` keeps DuckDB from looking up other macros until the call, so an export can be imported.
.read sql/macros/coupling/_held_values.sql
.read sql/macros/coupling/intra_coupled_similarity.sql
.read sql/macros/coupling/inter_coupled_similarity.sql
.read sql/macros/coupling/coupled_similarity.sql
