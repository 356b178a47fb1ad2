slice_name: About the user
uuid: 9aa150e3-2527-5d83-8bc3-9949236407c5
dataset_uuid: c50f128d-e801-5f85-95f0-74bffd6d9d2e
version: 1.0.0
viz_type: table
params:
  viz_type: table
  query_mode: aggregate
  groupby: []
  metrics: [about]
  row_limit: 10
  allow_render_html: false
  show_cell_bars: false
  column_config:
    about: {horizontalAlign: left}
