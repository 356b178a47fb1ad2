slice_name: Verdict
uuid: a088b05d-0feb-5a62-b8c0-a5278d1457ca
dataset_uuid: 439dd6aa-f787-5e14-96ef-84d3e92dcd48
version: 1.0.0
viz_type: table
params:
  viz_type: table
  query_mode: raw
  all_columns: [verdict, cutoff, split, model]
  order_by_cols: ['["model", true]', '["split", false]']
  row_limit: 1000
  allow_render_html: false
  column_config:
    verdict: {columnWidth: 260}
