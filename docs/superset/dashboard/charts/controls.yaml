slice_name: The model beside its controls
uuid: 651bb8ff-c39a-54e5-93fe-2cd1f485302e
dataset_uuid: 93bc6a7b-14da-5fad-a673-c5acf72f80e1
version: 1.0.0
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [split, method, rmse, precision, recall, f1, ndcg]
  order_by_cols: ['["split", true]', '["f1", false]', '["ndcg", false]', '["method", true]']
  row_limit: 1000
  allow_render_html: false
  show_cell_bars: false
  column_config:
    rmse: {d3NumberFormat: .3f, d3SmallNumberFormat: .3f}
    precision: {d3NumberFormat: .3f, d3SmallNumberFormat: .3f}
    recall: {d3NumberFormat: .3f, d3SmallNumberFormat: .3f}
    f1: {d3NumberFormat: .3f, d3SmallNumberFormat: .3f}
    ndcg: {d3NumberFormat: .3f, d3SmallNumberFormat: .3f}
