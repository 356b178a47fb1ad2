slice_name: Bought together
uuid: 083af031-9619-596a-b525-79ee1ec5ad67
dataset_uuid: 49971ff2-c0d0-5fab-8a36-e894f345c04e
version: 1.0.0
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [rank, item, orders, confidence, lift, product, model]
  order_by_cols: ['["model", true]', '["product", true]', '["rank", true]']
  row_limit: 200
  allow_render_html: false
  show_cell_bars: false
  column_config:
    orders: {d3NumberFormat: ',d', d3SmallNumberFormat: ',d'}
    confidence: {d3NumberFormat: .1%, d3SmallNumberFormat: .1%}
    lift: {d3NumberFormat: .1f, d3SmallNumberFormat: .1f}
