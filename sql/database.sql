-- Everything that stands on the loaded sources and the model tables.
.read sql/install.sql
.read sql/sources/ratings.sql
.read sql/attributes/tables.sql
.read sql/serving/install.sql
.read sql/views/install.sql
.read sql/jobs/install.sql
