WITH wanted AS (FROM hits WHERE scope = $scope)

SELECT round(coalesce(avg(ndcg), 0), 9), round(coalesce(stddev_samp(ndcg) / sqrt(count(*)), 0), 9)
FROM ndcg('lists', 'wanted', $n)
