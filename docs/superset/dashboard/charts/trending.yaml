slice_name: Selling now
uuid: 0516beee-4999-570c-ad17-be36aaa4d101
dataset_uuid: 301545b7-69b0-549a-afb9-284a83e953a1
version: 1.0.0
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [rank, item, score, growth, model]
  order_by_cols: ['["model", true]', '["rank", true]']
  row_limit: 1000
  allow_render_html: false
  show_cell_bars: false
  column_config:
    score: {d3NumberFormat: .3~r, d3SmallNumberFormat: .3~r}
    growth: {d3NumberFormat: +.0%, d3SmallNumberFormat: +.0%}
