INSERT INTO recsql.sources VALUES (?, ?, ?, ?, ?, ?::JSON::MAP(VARCHAR, VARCHAR), ?);
