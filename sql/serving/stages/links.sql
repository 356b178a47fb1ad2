-- _allowed → _links. Under a filter, those to other items go before they are summed.
_allowed_links AS (
    SELECT _l.* FROM @model_links AS _l JOIN _allowed AS _i ON _l.linked_no = _i.item_no
),
_all_links AS (FROM @model_links),
_links AS (
    FROM query_table(CASE WHEN among IS NULL THEN '_all_links' ELSE '_allowed_links' END)
),
