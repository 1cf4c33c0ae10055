-- Runs on SQLite and on PostgreSQL. Times are microseconds since 1970, UTC.
-- Events arrive in any order, so no table has a foreign key to another.

CREATE TABLE run (
    run_id     TEXT PRIMARY KEY,
    title      TEXT   NOT NULL,
    started_at BIGINT NOT NULL,
    -- The name of the token that asked for it.
    started_by TEXT,
    -- What the planner needs to plan it again.
    origin     TEXT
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
    pair          TEXT,
    source        TEXT,
    target        TEXT,
    -- The attempt whose outcome the run waits for; 0 once a retry has planned other comparisons in its place.
    attempt       INTEGER NOT NULL DEFAULT 1,
    PRIMARY KEY (run_id, comparison_id)
);

-- The latest pause, resume, cancel or retry of a comparison, or of the whole run if comparison_id is ''.
CREATE TABLE run_control (
    run_id        TEXT   NOT NULL,
    comparison_id TEXT   NOT NULL,
    action        TEXT   NOT NULL,
    given_at      BIGINT NOT NULL,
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
    -- 1 for a mismatch that no later result has covered.
    is_open           INTEGER NOT NULL DEFAULT 0,
    -- Its place in the feed of verdicts; NULL until it is there.
    feed_position     BIGINT,
    -- The result as JSON, without its differing rows.
    document          TEXT    NOT NULL
);
CREATE INDEX outcome_by_run ON outcome (run_id);
CREATE INDEX outcome_by_subject ON outcome (subject_id, read_at);
CREATE INDEX outcome_by_time ON outcome (read_at, comparison_id);
CREATE INDEX outcome_by_position ON outcome (feed_position);
CREATE INDEX outcome_by_load ON outcome (load_id);
CREATE INDEX outcome_by_batch ON outcome (batch_id);
CREATE INDEX outcome_by_source ON outcome (source_folded);
CREATE INDEX outcome_by_target ON outcome (target_folded);

-- The result that tells the present state of a pair of tables, and the time of its newest result of any kind.
CREATE TABLE subject (
    subject_id    TEXT PRIMARY KEY,
    comparison_id TEXT   NOT NULL,
    newest_at     BIGINT NOT NULL
);
CREATE INDEX subject_by_comparison ON subject (comparison_id);

CREATE VIEW current_outcome AS
SELECT o.*
FROM subject s
         JOIN outcome o ON o.comparison_id = s.comparison_id;

-- The only table with cell values.
CREATE TABLE difference_chunk (
    comparison_id TEXT    NOT NULL,
    read_at       BIGINT  NOT NULL,
    chunk         INTEGER NOT NULL,
    differences   TEXT    NOT NULL,
    PRIMARY KEY (comparison_id, read_at, chunk)
);

CREATE INDEX difference_by_time ON difference_chunk (read_at);

-- Outcomes whose differing rows are kept under the id of a scan, which may have served many.
CREATE TABLE served (
    comparison_id TEXT   NOT NULL,
    read_at       BIGINT NOT NULL,
    scan_id       TEXT   NOT NULL,
    PRIMARY KEY (comparison_id, read_at)
);

-- The outcomes whose differing rows have all arrived. scan_id is their comparison_id in difference_chunk.
CREATE VIEW whole_outcome AS
SELECT o.*, coalesce(s.scan_id, o.comparison_id) AS scan_id
FROM outcome o
         LEFT JOIN served s ON s.comparison_id = o.comparison_id AND s.read_at = o.read_at
WHERE o.difference_chunks = 0
   OR o.difference_chunks <= (SELECT count(*)
                              FROM difference_chunk c
                              WHERE c.comparison_id = coalesce(s.scan_id, o.comparison_id) AND c.read_at = o.read_at);
