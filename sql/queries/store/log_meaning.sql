-- A digest of the settings that turn rows into events.
SELECT left(md5({'clock': clock, 'goal': goal, 'negative': negative, 'returned': returned}::VARCHAR), 8)
FROM recsql.log_settings;
