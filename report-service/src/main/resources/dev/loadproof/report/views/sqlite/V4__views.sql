-- The documented views. Their names and columns are stable: a later version may only add to them.
-- Times are text in UTC, as SQLite's own date functions write them.

CREATE VIEW loadproof_runs AS
SELECT r.run_id, r.title, r.started_by,
       strftime('%Y-%m-%d %H:%M:%f', r.started_at / 1000000.0, 'unixepoch') AS started_at,
       count(o.verdict) FILTER (WHERE o.verdict = 'MATCH') AS matches,
       count(o.verdict) FILTER (WHERE o.verdict = 'MISMATCH') AS mismatches,
       count(o.verdict) FILTER (WHERE o.verdict = 'ERROR') AS errors,
       count(o.verdict) FILTER (WHERE o.verdict NOT IN ('MATCH', 'MISMATCH', 'ERROR')) AS other_verdicts
FROM run r
         LEFT JOIN whole_outcome o ON o.run_id = r.run_id
GROUP BY r.run_id, r.title, r.started_by, r.started_at;

CREATE VIEW loadproof_results AS
SELECT o.comparison_id, o.run_id, o.source, o.target,
       strftime('%Y-%m-%d %H:%M:%f', o.read_at / 1000000.0, 'unixepoch') AS read_at,
       o.pair, o.load_id, o.batch_id, o.verdict,
       (SELECT group_concat(value, ',') FROM json_each(o.document, '$.kinds')) AS kinds,
       (SELECT group_concat(value, ',') FROM json_each(o.document, '$.key')) AS key_columns,
       o.document ->> '$.rows.source' AS source_rows,
       o.document ->> '$.rows.target' AS target_rows,
       o.document ->> '$.rows.unchanged' AS unchanged_rows,
       o.document ->> '$.rows.accepted' AS accepted_rows,
       o.document ->> '$.rows.changed' AS changed_rows,
       o.document ->> '$.rows.added' AS added_rows,
       o.document ->> '$.rows.removed' AS removed_rows,
       o.document ->> '$.rows.exact' AS is_exact,
       o.document ->> '$.scope.coverage' AS coverage,
       o.document ->> '$.scope.filter' AS row_filter,
       o.document ->> '$.error' AS error
FROM whole_outcome o;

CREATE VIEW loadproof_columns AS
SELECT o.comparison_id, o.run_id, o.source, o.target,
       strftime('%Y-%m-%d %H:%M:%f', o.read_at / 1000000.0, 'unixepoch') AS read_at,
       item.value ->> '$.name' AS column_name,
       item.value ->> '$.changed' AS changed_rows,
       item.value ->> '$.cause' AS cause,
       item.value ->> '$.detail' AS detail
FROM whole_outcome o, json_each(o.document, '$.columns') AS item;

CREATE VIEW loadproof_schema_findings AS
SELECT o.comparison_id, o.run_id, o.source, o.target,
       strftime('%Y-%m-%d %H:%M:%f', o.read_at / 1000000.0, 'unixepoch') AS read_at,
       item.value ->> '$.column' AS column_name,
       item.value ->> '$.level' AS level,
       item.value ->> '$.message' AS message
FROM whole_outcome o, json_each(o.document, '$.schema') AS item;

CREATE VIEW loadproof_tables AS
SELECT pair, source, target, verdict, comparison_id, run_id,
       strftime('%Y-%m-%d %H:%M:%f', read_at / 1000000.0, 'unixepoch') AS checked_at
FROM current_outcome;

-- The only one with cell values.
CREATE VIEW loadproof_differences AS
SELECT o.comparison_id, o.run_id, o.source, o.target,
       strftime('%Y-%m-%d %H:%M:%f', o.read_at / 1000000.0, 'unixepoch') AS read_at,
       item.value ->> '$.change' AS change,
       item.value ->> '$.duplicate' AS duplicate,
       item.value ->> '$.key' AS key_values,
       item.value ->> '$.source' AS source_values,
       item.value ->> '$.target' AS target_values
FROM whole_outcome o
         JOIN difference_chunk c ON c.comparison_id = o.scan_id AND c.read_at = o.read_at,
     json_each(c.differences, '$.differences') AS item;
