.read sql/macros/help/help.sql
