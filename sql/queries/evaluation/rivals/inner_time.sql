-- The training events, split again for a test as long as the real one, but of at most a quarter.
CREATE OR REPLACE TEMP VIEW earlier AS
FROM recsql.events WHERE step <= getvariable('inner_cutoff');

CREATE OR REPLACE TEMP VIEW later AS
FROM recsql.events WHERE step > getvariable('inner_cutoff') AND kind = 1;

SET VARIABLE inner_cutoff = (
    SELECT greatest(max(step) - $seconds::DOUBLE, quantile_disc(step, 0.75)) FROM recsql.events
);
