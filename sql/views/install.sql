.read sql/views/models.sql
.read sql/views/recommendations.sql
.read sql/views/user_clusters.sql
.read sql/views/fit_stages.sql
.read sql/views/grid.sql
.read sql/views/stale_users.sql
