-- Everything that stands on the loaded sources and the model tables.
.read sql/install.sql
.read sql/tables/sources.sql
.read sql/tables/attributes.sql
.read sql/serving/install.sql
.read sql/views/install.sql
.read sql/macros/jobs/install.sql
