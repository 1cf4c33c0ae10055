-- The documented views. Their names and columns are stable: a later version may only add to them.

-- Not one of them. jsonb cannot hold the character NUL.
CREATE VIEW outcome_json AS
SELECT o.*, replace(o.document, '\u0000', '\ufffd')::jsonb AS json
FROM whole_outcome o;

CREATE VIEW loadproof_runs AS
SELECT r.run_id, r.title, r.started_by,
       timestamptz 'epoch' + r.started_at * interval '1 microsecond' AS started_at,
       count(o.verdict) FILTER (WHERE o.verdict = 'MATCH') AS matches,
       count(o.verdict) FILTER (WHERE o.verdict = 'MISMATCH') AS mismatches,
       count(o.verdict) FILTER (WHERE o.verdict = 'ERROR') AS errors,
       count(o.verdict) FILTER (WHERE o.verdict NOT IN ('MATCH', 'MISMATCH', 'ERROR')) AS other_verdicts
FROM run r
         LEFT JOIN whole_outcome o ON o.run_id = r.run_id
GROUP BY r.run_id, r.title, r.started_by, r.started_at;

CREATE VIEW loadproof_results AS
SELECT o.comparison_id, o.run_id, o.source, o.target,
       timestamptz 'epoch' + o.read_at * interval '1 microsecond' AS read_at,
       o.pair, o.load_id, o.batch_id, o.verdict,
       (SELECT string_agg(value, ',') FROM jsonb_array_elements_text(o.json -> 'kinds')) AS kinds,
       (SELECT string_agg(value, ',') FROM jsonb_array_elements_text(o.json -> 'key')) AS key_columns,
       (o.json #>> '{rows,source}')::bigint AS source_rows,
       (o.json #>> '{rows,target}')::bigint AS target_rows,
       (o.json #>> '{rows,unchanged}')::bigint AS unchanged_rows,
       (o.json #>> '{rows,accepted}')::bigint AS accepted_rows,
       (o.json #>> '{rows,changed}')::bigint AS changed_rows,
       (o.json #>> '{rows,added}')::bigint AS added_rows,
       (o.json #>> '{rows,removed}')::bigint AS removed_rows,
       (o.json #>> '{rows,exact}')::boolean AS is_exact,
       o.json #>> '{scope,coverage}' AS coverage,
       o.json #>> '{scope,filter}' AS row_filter,
       o.json #>> '{error}' AS error
FROM outcome_json o;

CREATE VIEW loadproof_columns AS
SELECT o.comparison_id, o.run_id, o.source, o.target,
       timestamptz 'epoch' + o.read_at * interval '1 microsecond' AS read_at,
       item.value #>> '{name}' AS column_name,
       (item.value #>> '{changed}')::bigint AS changed_rows,
       item.value #>> '{cause}' AS cause,
       item.value #>> '{detail}' AS detail
FROM outcome_json o, jsonb_array_elements(o.json -> 'columns') AS item (value);

CREATE VIEW loadproof_schema_findings AS
SELECT o.comparison_id, o.run_id, o.source, o.target,
       timestamptz 'epoch' + o.read_at * interval '1 microsecond' AS read_at,
       item.value #>> '{column}' AS column_name,
       item.value #>> '{level}' AS level,
       item.value #>> '{message}' AS message
FROM outcome_json o, jsonb_array_elements(o.json -> 'schema') AS item (value);

CREATE VIEW loadproof_tables AS
SELECT pair, source, target, verdict, comparison_id, run_id,
       timestamptz 'epoch' + read_at * interval '1 microsecond' AS checked_at
FROM current_outcome;

-- The only one with cell values.
CREATE VIEW loadproof_differences AS
SELECT o.comparison_id, o.run_id, o.source, o.target,
       timestamptz 'epoch' + o.read_at * interval '1 microsecond' AS read_at,
       item.value #>> '{change}' AS change,
       item.value #>> '{duplicate}' AS duplicate,
       nullif(item.value -> 'key', 'null') AS key_values,
       nullif(item.value -> 'source', 'null') AS source_values,
       nullif(item.value -> 'target', 'null') AS target_values
FROM whole_outcome o
         JOIN difference_chunk c ON c.comparison_id = o.scan_id AND c.read_at = o.read_at,
     jsonb_array_elements(replace(c.differences, '\u0000', '\ufffd')::jsonb -> 'differences') AS item (value);
