-- JSON Lines or a JSON array of objects, with a JSON column for each key.
FROM read_json(
    $path,
    records = true,
    sample_size = -1,
    maximum_depth = 1,
    map_inference_threshold = -1,
    field_appearance_threshold = 0,
    compression = 'uncompressed',
    hive_partitioning = false
);
