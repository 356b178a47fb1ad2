-- The list of $user, each item with the rated items that count most for it.
SELECT
    l.rank,
    coalesce(l.title, l.item_id::VARCHAR) AS item,
    l.predicted_rating,
    l.reason,
    e.cluster_average,
    list({'item': coalesce(e.because_title, e.because_item_id::VARCHAR), 'rating': e.because_rating}
        ORDER BY e.rank) FILTER (e.rank IS NOT NULL) AS causes
FROM recsql.recommend($user, n := $length, model := $model) AS l,
    recsql.explain($user, l.item_id, n := $causes, model := $model) AS e
GROUP BY ALL
ORDER BY l.rank;
