.read sql/gate/gate.sql
.read sql/gate/cluster_item_avg.sql
.read sql/gate/threshold_grid.sql
.read sql/gate/best_thresholds.sql
