.read sql/jobs/_job.sql
.read sql/jobs/fit.sql
.read sql/jobs/evaluate.sql
