-- Each user's measures of the table `lists`.
INSERT INTO list_scores
WITH wanted AS (FROM hits WHERE scope = $scope)

SELECT $method, $scope, * FROM ndcg('lists', 'wanted', $n);
