-- Runs on SQLite and on PostgreSQL. Times are microseconds since 1970, UTC.
-- Events arrive in any order, so no table has a foreign key to another.

CREATE TABLE run (
    run_id     TEXT PRIMARY KEY,
    title      TEXT   NOT NULL,
    started_at BIGINT NOT NULL
);
CREATE INDEX run_by_time ON run (started_at);

-- A run is planned once every chunk of one of its plans is here.
CREATE TABLE plan_chunk (
    run_id  TEXT    NOT NULL,
    plan_id TEXT    NOT NULL,
    chunk   INTEGER NOT NULL,
    chunks  INTEGER NOT NULL,
    PRIMARY KEY (run_id, plan_id, chunk)
);

CREATE TABLE planned (
    run_id        TEXT NOT NULL,
    comparison_id TEXT NOT NULL,
    PRIMARY KEY (run_id, comparison_id)
);

CREATE TABLE outcome (
    comparison_id     TEXT PRIMARY KEY,
    run_id            TEXT    NOT NULL,
    -- The same for every comparison of one pair of tables.
    subject_id        TEXT    NOT NULL,
    pair              TEXT,
    source            TEXT,
    target            TEXT    NOT NULL,
    source_folded     TEXT,
    target_folded     TEXT    NOT NULL,
    load_id           TEXT,
    batch_id          TEXT,
    verdict           TEXT    NOT NULL,
    attempt           INTEGER NOT NULL,
    read_at           BIGINT  NOT NULL,
    difference_chunks INTEGER NOT NULL,
    -- The result as JSON, without its differing rows.
    document          TEXT    NOT NULL
);
CREATE INDEX outcome_by_run ON outcome (run_id);
CREATE INDEX outcome_by_subject ON outcome (subject_id, read_at);
CREATE INDEX outcome_by_time ON outcome (read_at, comparison_id);
CREATE INDEX outcome_by_load ON outcome (load_id);
CREATE INDEX outcome_by_batch ON outcome (batch_id);
CREATE INDEX outcome_by_source ON outcome (source_folded);
CREATE INDEX outcome_by_target ON outcome (target_folded);

-- The only table with cell values.
CREATE TABLE difference_chunk (
    comparison_id TEXT    NOT NULL,
    read_at       BIGINT  NOT NULL,
    chunk         INTEGER NOT NULL,
    differences   TEXT    NOT NULL,
    PRIMARY KEY (comparison_id, read_at, chunk)
);

-- The outcomes whose differing rows have all arrived.
CREATE VIEW whole_outcome AS
SELECT o.*
FROM outcome o
WHERE o.difference_chunks = 0
   OR o.difference_chunks <= (SELECT count(*)
                              FROM difference_chunk c
                              WHERE c.comparison_id = o.comparison_id AND c.read_at = o.read_at);
