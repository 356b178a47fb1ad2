-- The macros that tuning needs.
.read sql/macros/gate/install.sql
.read sql/serving/parts/_request.sql
.read sql/serving/parts/_curved.sql
.read sql/serving/parts/_fitted_estimates.sql
