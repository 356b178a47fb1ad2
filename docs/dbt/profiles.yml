shop:
  target: local
  outputs:
    local:
      type: duckdb
      path: warehouse.duckdb
      attach:
        - path: demo.duckdb  # made by `recsql demo`; it stands in for your raw data
          alias: raw
          read_only: true
