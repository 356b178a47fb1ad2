.read sql/similarity/_pcc.sql
.read sql/similarity/user_pcc.sql
.read sql/similarity/item_pcc.sql
