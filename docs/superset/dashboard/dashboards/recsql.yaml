dashboard_title: recsql
slug: recsql
uuid: 983130c3-6ea6-520f-897d-5a119105562a
version: 1.0.0
published: true
# Superset keeps a row's charts side by side at any width, so each has a row of its own.
position:
  DASHBOARD_VERSION_KEY: v2
  ROOT_ID: {id: ROOT_ID, type: ROOT, children: [GRID_ID]}
  GRID_ID: {id: GRID_ID, type: GRID, children: [ROW-status, TABS-pages]}
  ROW-status: {id: ROW-status, type: ROW, children: [CHART-status], meta: &plain {background: BACKGROUND_TRANSPARENT}}
  CHART-status:
    id: CHART-status
    type: CHART
    children: []
    meta: {chartId: 1, uuid: 01081513-6a5d-5be5-affb-0adbfd46426e, width: 12, height: 19}
  TABS-pages:
    id: TABS-pages
    type: TABS
    children: [TAB-lists, TAB-trending, TAB-product, TAB-quality]
    meta: {}
  TAB-lists:
    id: TAB-lists
    type: TAB
    children: [ROW-user_note, ROW-list]
    meta: {text: Lists}
  ROW-user_note: {id: ROW-user_note, type: ROW, children: [CHART-user_note], meta: *plain}
  CHART-user_note:
    id: CHART-user_note
    type: CHART
    children: []
    meta: {chartId: 2, uuid: 9aa150e3-2527-5d83-8bc3-9949236407c5, width: 12, height: 18}
  ROW-list: {id: ROW-list, type: ROW, children: [CHART-list], meta: *plain}
  CHART-list:
    id: CHART-list
    type: CHART
    children: []
    meta: {chartId: 3, uuid: 01a5424c-047b-50ba-baa1-ecd50a5d8774, width: 12, height: 86}
  TAB-trending:
    id: TAB-trending
    type: TAB
    children: [ROW-trending]
    meta: {text: Trending}
  ROW-trending: {id: ROW-trending, type: ROW, children: [CHART-trending], meta: *plain}
  CHART-trending:
    id: CHART-trending
    type: CHART
    children: []
    meta: {chartId: 4, uuid: 0516beee-4999-570c-ad17-be36aaa4d101, width: 12, height: 90}
  TAB-product:
    id: TAB-product
    type: TAB
    children: [ROW-together, ROW-similar]
    meta: {text: Product}
  ROW-together: {id: ROW-together, type: ROW, children: [CHART-together], meta: *plain}
  CHART-together:
    id: CHART-together
    type: CHART
    children: []
    meta: {chartId: 5, uuid: 083af031-9619-596a-b525-79ee1ec5ad67, width: 12, height: 50}
  ROW-similar: {id: ROW-similar, type: ROW, children: [CHART-similar], meta: *plain}
  CHART-similar:
    id: CHART-similar
    type: CHART
    children: []
    meta: {chartId: 6, uuid: c547f8d5-ff80-5b1a-bc1b-bac0658508b0, width: 12, height: 50}
  TAB-quality:
    id: TAB-quality
    type: TAB
    children: [ROW-verdict, ROW-controls, ROW-trade_off, ROW-clusters, ROW-model]
    meta: {text: Quality}
  ROW-verdict: {id: ROW-verdict, type: ROW, children: [CHART-verdict], meta: *plain}
  CHART-verdict:
    id: CHART-verdict
    type: CHART
    children: []
    meta: {chartId: 11, uuid: a088b05d-0feb-5a62-b8c0-a5278d1457ca, width: 12, height: 24}
  ROW-controls: {id: ROW-controls, type: ROW, children: [CHART-controls], meta: *plain}
  CHART-controls:
    id: CHART-controls
    type: CHART
    children: []
    meta: {chartId: 7, uuid: 651bb8ff-c39a-54e5-93fe-2cd1f485302e, width: 12, height: 46}
  ROW-trade_off: {id: ROW-trade_off, type: ROW, children: [CHART-trade_off], meta: *plain}
  CHART-trade_off:
    id: CHART-trade_off
    type: CHART
    children: []
    meta: {chartId: 8, uuid: 2b1ebe62-d7b2-5997-a091-c99e03153477, width: 12, height: 50}
  ROW-clusters: {id: ROW-clusters, type: ROW, children: [CHART-clusters], meta: *plain}
  CHART-clusters:
    id: CHART-clusters
    type: CHART
    children: []
    meta: {chartId: 9, uuid: 31896ebd-55c9-5a9b-ab64-d42c0531c9d8, width: 12, height: 40}
  ROW-model: {id: ROW-model, type: ROW, children: [CHART-model], meta: *plain}
  CHART-model:
    id: CHART-model
    type: CHART
    children: []
    meta: {chartId: 10, uuid: 8d550dfa-95bc-5f79-9f87-8fe0c7730e86, width: 12, height: 18}
metadata:
  cross_filters_enabled: false
  filter_bar_orientation: HORIZONTAL
  # No filter has a parent: one that has goes back to its first choice unless the chosen value is
  # among the first 1,000. requiredFirst applies the first choice on opening. It is 1, since with
  # true Superset also replaces the page with an error on Clear All.
  native_filter_configuration:
  - id: NATIVE_FILTER-model
    name: Model
    type: NATIVE_FILTER
    filterType: filter_select
    targets:
    - datasetUuid: add423ff-f4b7-5fe3-99be-1bb5d67c17bf
      column: {name: model}
    controlValues: {multiSelect: false, defaultToFirstItem: true, enableEmptyFilter: false,
      searchAllOptions: true, sortAscending: true, sortMetric: place}
    sortMetric: place
    requiredFirst: 1
    cascadeParentIds: []
    defaultDataMask: {extraFormData: {}, filterState: {}}
    scope: {rootPath: [ROOT_ID], excluded: []}
  - id: NATIVE_FILTER-user
    name: User
    type: NATIVE_FILTER
    filterType: filter_select
    targets:
    - datasetUuid: 6e45af20-8114-59a1-8889-de263f0cc5ed
      column: {name: user_id}
    controlValues: {multiSelect: false, defaultToFirstItem: true, enableEmptyFilter: false,
      searchAllOptions: true, sortAscending: true, sortMetric: place}
    sortMetric: place
    requiredFirst: 1
    cascadeParentIds: []
    defaultDataMask: {extraFormData: {}, filterState: {}}
    scope: {rootPath: [TAB-lists], excluded: []}
  - id: NATIVE_FILTER-product
    name: Product
    type: NATIVE_FILTER
    filterType: filter_select
    targets:
    - datasetUuid: 4baef34f-7d04-5ab5-bcda-4f012e38e732
      column: {name: product}
    controlValues: {multiSelect: false, defaultToFirstItem: true, enableEmptyFilter: false,
      searchAllOptions: true, sortAscending: true, sortMetric: place}
    sortMetric: place
    requiredFirst: 1
    cascadeParentIds: []
    defaultDataMask: {extraFormData: {}, filterState: {}}
    scope: {rootPath: [TAB-product], excluded: []}
