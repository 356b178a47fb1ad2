-- The files' own columns, and beside them those that only their folders give.
FROM @own AS own POSITIONAL JOIN (SELECT @keys FROM @with_folders) AS folders;
