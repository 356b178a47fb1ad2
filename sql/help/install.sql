.read sql/help/help.sql
