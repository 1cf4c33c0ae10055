CREATE TABLE repair (
    repair_id       TEXT PRIMARY KEY,
    requested_at    BIGINT  NOT NULL,
    -- What a token must cover to see it. 1 if its SQL may read any table.
    source          TEXT    NOT NULL,
    target          TEXT    NOT NULL,
    reads_any_table INTEGER NOT NULL,
    -- NULL until it has ended.
    script_id       TEXT,
    parts           INTEGER NOT NULL DEFAULT 0,
    refusal         TEXT
);

CREATE TABLE repair_part (
    script_id  TEXT    NOT NULL,
    part       INTEGER NOT NULL,
    written_at BIGINT  NOT NULL,
    content    TEXT    NOT NULL,
    PRIMARY KEY (script_id, part)
);
CREATE INDEX repair_part_by_time ON repair_part (written_at);
