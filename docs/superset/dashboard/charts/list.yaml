slice_name: The user's list
uuid: 01a5424c-047b-50ba-baa1-ecd50a5d8774
dataset_uuid: 914562c5-c8a2-5285-b248-84373f0c2510
version: 1.0.0
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [rank, item, reason, predicted_rating, score, user_id, model]
  order_by_cols: ['["model", true]', '["user_id", true]', '["rank", true]']
  row_limit: 200
  allow_render_html: false
  show_cell_bars: false
  column_config:
    predicted_rating: {d3NumberFormat: .2f, d3SmallNumberFormat: .2f}
    score: {d3NumberFormat: .3f, d3SmallNumberFormat: .3f}
