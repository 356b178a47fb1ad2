.read sql/macros/similarity/_correlations.sql
.read sql/macros/similarity/_pcc.sql
.read sql/macros/similarity/user_pcc.sql
.read sql/macros/similarity/item_pcc.sql
