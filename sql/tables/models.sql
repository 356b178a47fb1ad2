-- What a fit stores. Every table starts with the model's name. Within a model, users and items are
-- numbered from 0 in id order, so an order by number is an order by id.
CREATE SCHEMA IF NOT EXISTS recsql;

CREATE TABLE IF NOT EXISTS recsql.model_info (
    model VARCHAR,
    predictor VARCHAR,  -- NULL for purchases or clicks, as is all that concerns ratings
    clustering VARCHAR,
    clusters INTEGER,
    options VARCHAR,  -- JSON: the arguments that fit this model again
    fitted_at TIMESTAMP,  -- UTC
    ratings BIGINT,
    fingerprint VARCHAR,  -- of the rating rows: a quick proof that none has changed
    low DOUBLE,
    high DOUBLE,
    liked_from DOUBLE,
    -- The predictor's constants: see recsql/stages/predictors/fitted.py.
    mean_rating DOUBLE,
    curve_start DOUBLE,
    curve_stop DOUBLE,
    curve DOUBLE[],
    curve_slope DOUBLE,  -- at its steepest: turns an error in ratings into one in scores
    vote_side VARCHAR,
    vote_centred BOOLEAN,
    vote_damping DOUBLE,
    factor_damping DOUBLE,  -- resists the step that a new rating makes a user's factors take
    -- chance of liking = 1 / (1 + exp(−intercept − slope · predicted rating))
    chance_intercept DOUBLE,
    chance_slope DOUBLE,
    chance_power DOUBLE,  -- score = relevance · chance ^ power · exp(cluster_weight · (average − predicted))
    candidates INTEGER,  -- how many of the most relevant items go before the gate
    page INTEGER,  -- if set, the gate reorders only within each run of this many items
    stored INTEGER,  -- the length of the stored lists
    min_precision DOUBLE,
    fitted_alpha DOUBLE,
    fitted_beta DOUBLE,
    fitted_gamma DOUBLE,
    -- The learned order, which is NULL for a model from format 1.
    cluster_weight DOUBLE,
    hidden DOUBLE[][],  -- relevance = exp(output · max(0, hidden · features))
    output DOUBLE[],
    repeats BOOLEAN,  -- whether people come back to an item
    clock VARCHAR,
    now DOUBLE,  -- under a clock of time, in seconds: the last event, and the unit of ages
    horizon DOUBLE,
    include_rated BOOLEAN,
    catalogue_digest BIGINT  -- of the items that lists could hold, if there is a catalogue
);

CREATE TABLE IF NOT EXISTS recsql.thresholds (
    model VARCHAR, alpha DOUBLE, beta DOUBLE, gamma DOUBLE
);
COMMENT ON TABLE recsql.thresholds IS 'The thresholds that each model serves with. An UPDATE takes effect at once, with no refit. Example: FROM recsql.thresholds';

-- The id columns take the type of the loaded ids.
CREATE TABLE IF NOT EXISTS recsql.model_users (
    model VARCHAR, user_no INTEGER, user_id INTEGER, ratings INTEGER, has_attributes BOOLEAN,
    bias FLOAT, factors FLOAT[], cluster INTEGER, membership FLOAT, x FLOAT, y FLOAT,
    events INTEGER, events_digest BIGINT, ratings_digest BIGINT, rows_digest BIGINT
);

CREATE TABLE IF NOT EXISTS recsql.model_items (
    model VARCHAR, item_no INTEGER, item_id INTEGER, ratings INTEGER, has_attributes BOOLEAN,
    bias FLOAT, factors FLOAT[], average DOUBLE, popularity FLOAT,
    events INTEGER,
    traits FLOAT[],  -- the item's own features in the learned order
    sales_fast FLOAT, sales FLOAT, sales_slow FLOAT  -- goal events at half-lives of ⅛, ½ and 2 horizons
);

-- The ratings as the fit saw them: serving tells new ratings from old ones by it.
CREATE TABLE IF NOT EXISTS recsql.model_ratings (
    model VARCHAR, user_no INTEGER, item_no INTEGER, rating FLOAT
);

CREATE TABLE IF NOT EXISTS recsql.model_user_neighbours (
    model VARCHAR, user_no INTEGER, neighbour_no INTEGER, weight FLOAT, neighbour_bias FLOAT
);

CREATE TABLE IF NOT EXISTS recsql.model_item_neighbours (
    model VARCHAR, item_no INTEGER, neighbour_no INTEGER, weight FLOAT, neighbour_bias FLOAT
);

CREATE TABLE IF NOT EXISTS recsql.model_links (
    model VARCHAR, item_no INTEGER, linked_no INTEGER, weight FLOAT, liked_weight FLOAT,
    channel TINYINT  -- 0 same people, 1 next, 2 before, 3 same order, 4 alike
);

CREATE TABLE IF NOT EXISTS recsql.model_similar (
    model VARCHAR, item_no INTEGER, similar_no INTEGER, similarity FLOAT
);

CREATE TABLE IF NOT EXISTS recsql.model_averages (
    model VARCHAR, cluster INTEGER, item_no INTEGER, average DOUBLE, raters INTEGER
);

CREATE TABLE IF NOT EXISTS recsql.model_distances (
    model VARCHAR, cluster INTEGER, other_cluster INTEGER, distance DOUBLE
);

CREATE TABLE IF NOT EXISTS recsql.model_traits (
    model VARCHAR, cluster INTEGER, attribute VARCHAR, value VARCHAR,
    share DOUBLE, overall_share DOUBLE
);

CREATE TABLE IF NOT EXISTS recsql.model_grid (
    model VARCHAR, alpha DOUBLE, beta DOUBLE, gamma DOUBLE, tp BIGINT, fp BIGINT, fn BIGINT,
    tn BIGINT, "precision" DOUBLE, recall DOUBLE, f1 DOUBLE
);

CREATE TABLE IF NOT EXISTS recsql.model_lists (
    model VARCHAR, user_id INTEGER, rank INTEGER, item_id INTEGER, score DOUBLE,
    predicted_rating DOUBLE, reason VARCHAR
);

CREATE TABLE IF NOT EXISTS recsql.model_steps (
    model VARCHAR, round VARCHAR, step INTEGER, train_rmse DOUBLE, held_out_rmse DOUBLE
);

CREATE TABLE IF NOT EXISTS recsql.model_stages (model VARCHAR, stage VARCHAR, seconds DOUBLE);

CREATE TABLE IF NOT EXISTS recsql.model_metrics (
    model VARCHAR, split VARCHAR, n INTEGER, evaluated_at TIMESTAMP, method VARCHAR,
    rmse DOUBLE, mae DOUBLE, "precision" DOUBLE, recall DOUBLE, f1 DOUBLE, ndcg DOUBLE,
    coverage DOUBLE, fallback_share DOUBLE, alpha DOUBLE, beta DOUBLE, gamma DOUBLE,
    test_ratings BIGINT
);

.read sql/tables/item_vectors.sql
.read sql/tables/sales.sql
.read sql/tables/model_erasures.sql
.read sql/tables/evaluations.sql

-- Written by a search, and kept through a refit.
CREATE TABLE IF NOT EXISTS recsql.model_trials (
    model VARCHAR, rank INTEGER, trial INTEGER, options VARCHAR, rmse DOUBLE, mae DOUBLE,
    metric VARCHAR, seconds DOUBLE, error VARCHAR, searched_at TIMESTAMP
);
