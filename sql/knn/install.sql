-- From any table of ratings to lists, with no fitted model.
.read sql/knn/_baseline.sql
.read sql/knn/knn_predict.sql
.read sql/knn/gated_lists.sql
