-- The training events, split again at each user's last step.
.read sql/queries/evaluation/splits/last_steps.sql

CREATE OR REPLACE TEMP VIEW earlier AS
FROM recsql.events LEFT JOIN last_steps USING (user_id) WHERE last_step IS NULL OR step < last_step;

CREATE OR REPLACE TEMP VIEW later AS
FROM recsql.events JOIN last_steps USING (user_id) WHERE step = last_step AND kind = 1;
