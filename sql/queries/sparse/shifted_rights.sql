CREATE TABLE rights AS SELECT (number + ?)::INTEGER AS number, meeting, rating FROM others;
