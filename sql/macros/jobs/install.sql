.read sql/macros/jobs/_job.sql
.read sql/macros/jobs/fit.sql
.read sql/macros/jobs/evaluate.sql
