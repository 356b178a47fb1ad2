FROM recsql.score('rated')
