slice_name: Clusters
uuid: 31896ebd-55c9-5a9b-ab64-d42c0531c9d8
dataset_uuid: 78dc68e9-5467-57ea-a987-8c103c5942ba
version: 1.0.0
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [cluster, users, favourite_items, traits, mean_rating, model]
  order_by_cols: ['["model", true]', '["cluster", true]']
  row_limit: 1000
  allow_render_html: false
  show_cell_bars: false
  column_config:
    users: {d3NumberFormat: ',d', d3SmallNumberFormat: ',d'}
    mean_rating: {d3NumberFormat: .2f, d3SmallNumberFormat: .2f}
    favourite_items: {columnWidth: 240}
    traits: {columnWidth: 240}
