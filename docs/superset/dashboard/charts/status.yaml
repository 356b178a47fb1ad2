slice_name: Status
uuid: 01081513-6a5d-5be5-affb-0adbfd46426e
dataset_uuid: 72253bf6-371e-52b3-877e-765475f7c5bd
version: 1.0.0
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [status, model]
  order_by_cols: ['["model", true]']
  row_limit: 1000
  allow_render_html: false
  show_cell_bars: false
  column_config:
    status: {columnWidth: 220}
