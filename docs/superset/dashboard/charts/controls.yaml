slice_name: The model beside its rivals
uuid: 651bb8ff-c39a-54e5-93fe-2cd1f485302e
dataset_uuid: 93bc6a7b-14da-5fad-a673-c5acf72f80e1
version: 1.0.0
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [method, hit_rate, ndcg, ndcg_new, ndcg_repeat, rmse, precision, recall, f1, split,
    model]
  order_by_cols: ['["model", true]', '["split", true]', '["ndcg", false]', '["method", true]']
  row_limit: 1000
  allow_render_html: false
  show_cell_bars: false
  column_config:
    method: {columnWidth: 160}
    hit_rate: {d3NumberFormat: .1%, d3SmallNumberFormat: .1%}
    ndcg: {d3NumberFormat: .3f, d3SmallNumberFormat: .3f}
    ndcg_new: {d3NumberFormat: .3f, d3SmallNumberFormat: .3f}
    ndcg_repeat: {d3NumberFormat: .3f, d3SmallNumberFormat: .3f}
    rmse: {d3NumberFormat: .3f, d3SmallNumberFormat: .3f}
    precision: {d3NumberFormat: .3f, d3SmallNumberFormat: .3f}
    recall: {d3NumberFormat: .3f, d3SmallNumberFormat: .3f}
    f1: {d3NumberFormat: .3f, d3SmallNumberFormat: .3f}
