-- A delimited file as text columns, with the whole dialect given. Any irregular line is an error.
FROM read_csv(
    $path,
    auto_detect = false,
    header = false,
    columns = $columns,
    delim = $separator,
    quote = $quote,
    escape = $quote,
    skip = $skip,
    max_line_size = $max_line,
    strict_mode = true,
    compression = 'none',
    hive_partitioning = false
);
