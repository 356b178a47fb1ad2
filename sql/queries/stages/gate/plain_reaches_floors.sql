SELECT count(*) > 0
FROM evidence
WHERE alpha = beta
    AND coalesce(recsql._wilson_bound(tp, tp + fp, $standard_errors), 0) >= coalesce($min_precision::DOUBLE, 0)
    AND coalesce(recsql._wilson_bound(tp, tp + fn, $standard_errors), 0) >= coalesce($min_recall::DOUBLE, 0);
