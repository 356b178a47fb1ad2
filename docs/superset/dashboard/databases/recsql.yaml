database_name: recsql
uuid: a211c124-89e0-5428-ad3e-99b022866107
version: 1.0.0
sqlalchemy_uri: duckdb:////path/to/dashboard.duckdb
# A cached result would outlive the snapshot that it came from.
cache_timeout: -1
expose_in_sqllab: true
allow_csv_upload: false
extra:
  engine_params:
    connect_args:
      read_only: true
      # Otherwise a query could read any file on the server.
      config: {enable_external_access: false}
