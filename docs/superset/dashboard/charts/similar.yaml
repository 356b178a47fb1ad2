slice_name: Similar items
uuid: c547f8d5-ff80-5b1a-bc1b-bac0658508b0
dataset_uuid: 156fb180-0f7d-51c7-bf0b-2348ff1d8fa2
version: 1.0.0
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [rank, item, similarity, product, model]
  order_by_cols: ['["model", true]', '["product", true]', '["rank", true]']
  row_limit: 200
  allow_render_html: false
  show_cell_bars: false
  column_config:
    similarity: {d3NumberFormat: .3f, d3SmallNumberFormat: .3f}
