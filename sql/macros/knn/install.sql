-- From any table of ratings to lists, with no fitted model.
.read sql/macros/knn/_baseline.sql
.read sql/macros/knn/knn_predict.sql
.read sql/macros/knn/gated_lists.sql
