DROP VIEW whole_outcome;
CREATE VIEW whole_outcome AS
SELECT o.comparison_id, o.run_id, o.subject_id, o.pair, o.source, o.target, o.source_folded, o.target_folded, o.load_id, o.batch_id,
       o.verdict, o.attempt, o.read_at, o.difference_chunks, o.is_open, o.feed_position, o.document,
       coalesce(s.scan_id, o.planned_id) AS scan_id, o.planned_id, o.attempt_id, o.untracked
FROM outcome o
         LEFT JOIN served s ON s.comparison_id = o.planned_id AND s.read_at = o.read_at
WHERE o.difference_chunks = 0
   OR o.difference_chunks <= (SELECT count(*)
                              FROM difference_chunk c
                              WHERE c.comparison_id = coalesce(s.scan_id, o.planned_id) AND c.read_at = o.read_at);

DROP VIEW current_outcome;
CREATE VIEW current_outcome AS
SELECT o.comparison_id, o.run_id, o.subject_id, o.pair, o.source, o.target, o.source_folded, o.target_folded, o.load_id, o.batch_id,
       o.verdict, o.attempt, o.read_at, o.difference_chunks, o.is_open, o.feed_position, o.document, s.since,
       (SELECT max(m.ends_at) FROM mute m WHERE m.table_folded IN (s.source_folded, s.target_folded)) AS muted_until
FROM pair_state s
         JOIN outcome o ON o.attempt_id = s.attempt_id;

DROP TABLE subject;

DROP VIEW loadproof_runs;
CREATE VIEW loadproof_runs AS
SELECT r.run_id, r.title, r.started_by,
       strftime('%Y-%m-%d %H:%M:%f', r.started_at / 1000000.0, 'unixepoch') AS started_at,
       count(o.verdict) FILTER (WHERE o.verdict = 'MATCH') AS matches,
       count(o.verdict) FILTER (WHERE o.verdict = 'MISMATCH') AS mismatches,
       count(o.verdict) FILTER (WHERE o.verdict = 'ERROR') AS errors,
       count(o.verdict) FILTER (WHERE o.verdict NOT IN ('MATCH', 'MISMATCH', 'ERROR')) AS other_verdicts
FROM run r
         LEFT JOIN whole_outcome o ON o.run_id = r.run_id AND o.comparison_id = o.planned_id
    AND NOT EXISTS (SELECT 1 FROM planned p WHERE p.run_id = o.run_id AND p.comparison_id = o.comparison_id AND p.attempt = 0)
GROUP BY r.run_id, r.title, r.started_by, r.started_at;

DROP VIEW loadproof_results;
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
       o.document ->> '$.error' AS error,
       o.attempt
FROM whole_outcome o;

DROP VIEW loadproof_tables;
CREATE VIEW loadproof_tables AS
SELECT pair, source, target, verdict, comparison_id, run_id,
       strftime('%Y-%m-%d %H:%M:%f', read_at / 1000000.0, 'unixepoch') AS checked_at,
       strftime('%Y-%m-%d %H:%M:%f', since / 1000000.0, 'unixepoch') AS since,
       strftime('%Y-%m-%d %H:%M:%f', muted_until / 1000000.0, 'unixepoch') AS muted_until
FROM current_outcome;

CREATE VIEW loadproof_episodes AS
SELECT s.pair, s.source, s.target,
       strftime('%Y-%m-%d %H:%M:%f', b.read_at / 1000000.0, 'unixepoch') AS began_at,
       bo.comparison_id AS began_comparison_id, bo.load_id AS began_load_id, bo.batch_id AS began_batch_id,
       strftime('%Y-%m-%d %H:%M:%f', e.read_at / 1000000.0, 'unixepoch') AS ended_at,
       CASE WHEN e.kind = 'DEPARTURE' THEN 'LEFT' WHEN e.kind IS NOT NULL THEN 'HEALED' END AS ending,
       eo.comparison_id AS healed_comparison_id, eo.load_id AS healed_load_id, eo.batch_id AS healed_batch_id
FROM pair_check b
         JOIN pair_state s ON s.subject_id = b.subject_id
         LEFT JOIN outcome bo ON bo.attempt_id = b.attempt_id
         LEFT JOIN pair_check e ON e.ends = b.attempt_id
         LEFT JOIN outcome eo ON eo.attempt_id = e.attempt_id
WHERE b.begins = 1;
