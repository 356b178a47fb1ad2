-- What the stored models need, and what a fit of today's log is likely to.
WITH models AS (
    SELECT
        bool_or(predictor IS NOT NULL) AS rated,
        bool_or(clock IS NOT NULL) AS ordered,
        bool_or(repeats) AS repeats,
        bool_or(vote_side IS NOT NULL) AS votes,
        bool_or(page IS NOT NULL) AS pages,
        count(*) > 1 AS several
    FROM recsql.model_info
)

SELECT
    s.has_ratings OR m.rated IS TRUE AS rated,
    s.clock IS NOT NULL OR m.ordered IS TRUE AS ordered,
    coalesce(m.repeats, s.has_orders OR NOT s.has_ratings) AS repeats,
    len(s.goal || s.negative) > 0 AS kinds,
    coalesce(m.repeats, s.has_orders OR NOT s.has_ratings) OR kinds AS own,
    m.votes IS TRUE AS votes,
    m.pages IS TRUE AS pages,
    m.several,
    s.catalogue
FROM recsql.log_settings AS s, models AS m;
