-- Views are replaced, never dropped, since users' own may stand on them.

CREATE OR REPLACE VIEW whole_outcome AS
SELECT o.comparison_id, o.run_id, o.subject_id, o.pair, o.source, o.target, o.source_folded, o.target_folded, o.load_id, o.batch_id,
       o.verdict, o.attempt, o.read_at, o.difference_chunks, o.is_open, o.feed_position, o.document,
       coalesce(s.scan_id, o.planned_id) AS scan_id, o.planned_id, o.attempt_id, o.untracked
FROM outcome o
         LEFT JOIN served s ON s.comparison_id = o.planned_id AND s.read_at = o.read_at
WHERE o.difference_chunks = 0
   OR o.difference_chunks <= (SELECT count(*)
                              FROM difference_chunk c
                              WHERE c.comparison_id = coalesce(s.scan_id, o.planned_id) AND c.read_at = o.read_at);

CREATE OR REPLACE VIEW current_outcome AS
SELECT o.comparison_id, o.run_id, o.subject_id, o.pair, o.source, o.target, o.source_folded, o.target_folded, o.load_id, o.batch_id,
       o.verdict, o.attempt, o.read_at, o.difference_chunks, o.is_open, o.feed_position, o.document, s.since,
       (SELECT max(m.ends_at) FROM mute m WHERE m.table_folded IN (s.source_folded, s.target_folded)) AS muted_until
FROM pair_state s
         JOIN outcome o ON o.attempt_id = s.attempt_id;

DROP TABLE subject;

CREATE OR REPLACE VIEW loadproof_runs AS
SELECT r.run_id, r.title, r.started_by,
       timestamptz 'epoch' + r.started_at * interval '1 microsecond' AS started_at,
       count(o.verdict) FILTER (WHERE o.verdict = 'MATCH') AS matches,
       count(o.verdict) FILTER (WHERE o.verdict = 'MISMATCH') AS mismatches,
       count(o.verdict) FILTER (WHERE o.verdict = 'ERROR') AS errors,
       count(o.verdict) FILTER (WHERE o.verdict NOT IN ('MATCH', 'MISMATCH', 'ERROR')) AS other_verdicts
FROM run r
         LEFT JOIN whole_outcome o ON o.run_id = r.run_id AND o.comparison_id = o.planned_id
    AND NOT EXISTS (SELECT 1 FROM planned p WHERE p.run_id = o.run_id AND p.comparison_id = o.comparison_id AND p.attempt = 0)
GROUP BY r.run_id, r.title, r.started_by, r.started_at;

CREATE OR REPLACE VIEW loadproof_results AS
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
       o.json #>> '{error}' AS error,
       o.attempt
FROM outcome_json o;

CREATE OR REPLACE VIEW loadproof_tables AS
SELECT pair, source, target, verdict, comparison_id, run_id,
       timestamptz 'epoch' + read_at * interval '1 microsecond' AS checked_at,
       timestamptz 'epoch' + since * interval '1 microsecond' AS since,
       timestamptz 'epoch' + muted_until * interval '1 microsecond' AS muted_until
FROM current_outcome;

CREATE VIEW loadproof_episodes AS
SELECT s.pair, s.source, s.target,
       timestamptz 'epoch' + b.read_at * interval '1 microsecond' AS began_at,
       bo.comparison_id AS began_comparison_id, bo.load_id AS began_load_id, bo.batch_id AS began_batch_id,
       timestamptz 'epoch' + e.read_at * interval '1 microsecond' AS ended_at,
       CASE WHEN e.kind = 'DEPARTURE' THEN 'LEFT' WHEN e.kind IS NOT NULL THEN 'HEALED' END AS ending,
       eo.comparison_id AS healed_comparison_id, eo.load_id AS healed_load_id, eo.batch_id AS healed_batch_id
FROM pair_check b
         JOIN pair_state s ON s.subject_id = b.subject_id
         LEFT JOIN outcome bo ON bo.attempt_id = b.attempt_id
         LEFT JOIN pair_check e ON e.ends = b.attempt_id
         LEFT JOIN outcome eo ON eo.attempt_id = e.attempt_id
WHERE b.begins = 1;
