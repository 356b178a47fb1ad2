-- Similarity by attributes. Each macro takes the name of a table with `id, attribute, value`.
.read sql/coupling/_held_values.sql
.read sql/coupling/intra_coupled_similarity.sql
.read sql/coupling/inter_coupled_similarity.sql
.read sql/coupling/coupled_similarity.sql
