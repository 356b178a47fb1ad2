.read sql/macros/gate/gate.sql
.read sql/macros/gate/cluster_item_avg.sql
.read sql/macros/gate/threshold_grid.sql
.read sql/macros/gate/best_thresholds.sql
