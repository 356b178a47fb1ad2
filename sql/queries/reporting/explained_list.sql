-- The list of $user, each item with the rated items that count most for it.
SELECT
    l.rank,
    coalesce(l.title, 'item ' || l.item_id) AS item,
    l.predicted_rating,
    l.reason,
    e.cluster_average,
    list({'item': coalesce(e.because_title, 'item ' || e.because_item_id), 'rating': e.because_rating}
        ORDER BY e.rank ASC) FILTER (e.rank IS NOT NULL) AS causes
FROM recsql.recommend($user, n := $length, model := $model) AS l,
    recsql.explain($user, l.item_id, n := $causes, model := $model) AS e
GROUP BY ALL
ORDER BY l.rank ASC;
