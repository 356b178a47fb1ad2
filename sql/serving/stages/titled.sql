-- _askers, _listed (rows of _ranked) → the columns of recommend. This ends the macro.
SELECT _a.user_id, _r.rank, _r.item_id, _r.score, _r.predicted_rating, _r.reason, _t.title
FROM _listed AS _r
JOIN _askers AS _a ON _r.asker = _a.asker
LEFT JOIN recsql.item_titles AS _t ON _r.item_id = _t.item_id
WHERE _r.rank <= _r.list_length
ORDER BY _r.asker ASC, _r.rank ASC
