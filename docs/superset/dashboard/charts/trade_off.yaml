slice_name: Precision against recall
uuid: 2b1ebe62-d7b2-5997-a091-c99e03153477
dataset_uuid: cb7a5d10-9481-538c-a0b9-21a69fec7253
version: 1.0.0
viz_type: echarts_timeseries_line
params:
  viz_type: echarts_timeseries_line
  x_axis: recall
  metrics: [precision]
  groupby: [model, gate]
  row_limit: 1000
  show_legend: true
  rich_tooltip: true
  showTooltipTotal: false
  showTooltipPercentage: false
  truncateYAxis: true
  truncateXAxis: true
  x_axis_title: recall
  x_axis_title_margin: 30
  y_axis_title: precision
  y_axis_title_margin: 45
  y_axis_title_position: Left
  y_axis_format: .2f
