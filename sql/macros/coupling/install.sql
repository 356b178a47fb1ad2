-- Similarity by attributes. Each macro takes the name of a table with `id, attribute, value`.
.read sql/macros/coupling/_held_values.sql
.read sql/macros/coupling/intra_coupled_similarity.sql
.read sql/macros/coupling/inter_coupled_similarity.sql
.read sql/macros/coupling/coupled_similarity.sql
