dashboard_title: recsql
slug: recsql
uuid: 983130c3-6ea6-520f-897d-5a119105562a
version: 1.0.0
published: true
position:
  DASHBOARD_VERSION_KEY: v2
  ROOT_ID:
    id: ROOT_ID
    type: ROOT
    children: [GRID_ID]
  GRID_ID:
    id: GRID_ID
    type: GRID
    children: [ROW-model, ROW-list, ROW-clusters, ROW-controls]
  ROW-model:
    id: ROW-model
    type: ROW
    children: [CHART-model]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-model:
    id: CHART-model
    type: CHART
    children: []
    meta: {chartId: 1, uuid: 8d550dfa-95bc-5f79-9f87-8fe0c7730e86, width: 12, height: 17}
  ROW-list:
    id: ROW-list
    type: ROW
    children: [CHART-list, CHART-trade_off]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-list:
    id: CHART-list
    type: CHART
    children: []
    meta: {chartId: 2, uuid: 01a5424c-047b-50ba-baa1-ecd50a5d8774, width: 7, height: 50}
  CHART-trade_off:
    id: CHART-trade_off
    type: CHART
    children: []
    meta: {chartId: 3, uuid: 2b1ebe62-d7b2-5997-a091-c99e03153477, width: 5, height: 50}
  ROW-clusters:
    id: ROW-clusters
    type: ROW
    children: [CHART-clusters]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-clusters:
    id: CHART-clusters
    type: CHART
    children: []
    meta: {chartId: 4, uuid: 31896ebd-55c9-5a9b-ab64-d42c0531c9d8, width: 12, height: 34}
  ROW-controls:
    id: ROW-controls
    type: ROW
    children: [CHART-controls]
    meta: {background: BACKGROUND_TRANSPARENT}
  CHART-controls:
    id: CHART-controls
    type: CHART
    children: []
    meta: {chartId: 5, uuid: 651bb8ff-c39a-54e5-93fe-2cd1f485302e, width: 12, height: 36}
metadata:
  cross_filters_enabled: false
  filter_bar_orientation: HORIZONTAL
  native_filter_configuration:
  - id: NATIVE_FILTER-model
    name: Model
    type: NATIVE_FILTER
    filterType: filter_select
    targets:
    - datasetUuid: add423ff-f4b7-5fe3-99be-1bb5d67c17bf
      column: {name: model}
    controlValues: {multiSelect: false, defaultToFirstItem: true, enableEmptyFilter: true, searchAllOptions: false}
    requiredFirst: true
    cascadeParentIds: []
    defaultDataMask:
      extraFormData: {}
      filterState: {}
    scope:
      rootPath: [ROOT_ID]
      excluded: []
  - id: NATIVE_FILTER-user
    name: User
    type: NATIVE_FILTER
    filterType: filter_select
    targets:
    - datasetUuid: 914562c5-c8a2-5285-b248-84373f0c2510
      column: {name: user_id}
    controlValues: {multiSelect: false, defaultToFirstItem: true, enableEmptyFilter: true, searchAllOptions: true}
    requiredFirst: true
    cascadeParentIds: [NATIVE_FILTER-model]
    defaultDataMask:
      extraFormData: {}
      filterState: {}
    scope:
      rootPath: [ROOT_ID]
      excluded: [1, 3, 4, 5]
