slice_name: Model
uuid: 8d550dfa-95bc-5f79-9f87-8fe0c7730e86
dataset_uuid: add423ff-f4b7-5fe3-99be-1bb5d67c17bf
version: 1.0.0
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [model, predictor, ratings, users, items, clusters, alpha, beta, gamma, fitted_at,
    published_at]
  order_by_cols: ['["model", true]']
  row_limit: 1000
  allow_render_html: false
  show_cell_bars: false
  column_config:
    ratings: {d3NumberFormat: ',d', d3SmallNumberFormat: ',d'}
    users: {d3NumberFormat: ',d', d3SmallNumberFormat: ',d'}
    items: {d3NumberFormat: ',d', d3SmallNumberFormat: ',d'}
    alpha: {d3NumberFormat: ~g, d3SmallNumberFormat: ~g}
    beta: {d3NumberFormat: ~g, d3SmallNumberFormat: ~g}
    gamma: {d3NumberFormat: ~g, d3SmallNumberFormat: ~g}
