-- Every attempt at a comparison has a row. comparison_id is planned_id for the latest, and attempt_id for the earlier ones.
ALTER TABLE outcome ADD COLUMN planned_id TEXT;
ALTER TABLE outcome ADD COLUMN attempt_id TEXT;
-- NEW until it is among the checks of its pair, and then NULL. What an earlier version stored is RELEASED, or
-- RELEASED_SOUND if that version found nothing left open after it.
ALTER TABLE outcome ADD COLUMN untracked TEXT;
UPDATE outcome SET planned_id = comparison_id, attempt_id = comparison_id || '~' || attempt, untracked = 'RELEASED';
UPDATE outcome SET untracked = 'RELEASED_SOUND'
WHERE verdict IN ('MATCH', 'UNPROVEN') AND comparison_id IN (SELECT comparison_id FROM subject);
CREATE UNIQUE INDEX outcome_by_attempt ON outcome (attempt_id);
CREATE INDEX outcome_earlier ON outcome (planned_id) WHERE comparison_id <> planned_id;
CREATE INDEX outcome_untracked ON outcome (read_at) WHERE untracked IS NOT NULL;

-- The table whose load the run checks, in lower case.
ALTER TABLE run ADD COLUMN loaded_table TEXT;
UPDATE run SET loaded_table = lower(substr(title, 9)) WHERE title LIKE 'load of %' AND origin IS NOT NULL;
CREATE INDEX run_by_loaded_table ON run (loaded_table, started_at);

-- All that the state of a pair of tables follows from.
CREATE TABLE pair_check (
    subject_id TEXT    NOT NULL,
    check_id   TEXT    NOT NULL,
    read_at    BIGINT  NOT NULL,
    kind       TEXT    NOT NULL,
    attempt_id TEXT    NOT NULL,
    document   TEXT    NOT NULL,
    -- The state after it, kept often enough that a check which arrives late need not start from the first.
    state      TEXT,
    -- 1 if the pair began to differ here.
    begins     INTEGER NOT NULL,
    -- The attempt_id of the check that began the episode which ends here.
    ends       TEXT,
    PRIMARY KEY (subject_id, check_id)
);
CREATE INDEX pair_check_by_subject ON pair_check (subject_id, read_at);
CREATE INDEX pair_check_by_time ON pair_check (read_at);
CREATE INDEX pair_check_by_episode ON pair_check (ends) WHERE ends IS NOT NULL;

-- The state after a pair's last check. attempt_id is the result that tells it, and NULL if the pair has no state.
CREATE TABLE pair_state (
    subject_id    TEXT PRIMARY KEY,
    pair          TEXT,
    source        TEXT,
    target        TEXT   NOT NULL,
    source_folded TEXT,
    target_folded TEXT   NOT NULL,
    attempt_id    TEXT,
    health        TEXT   NOT NULL,
    since         BIGINT,
    newest_at     BIGINT NOT NULL,
    -- The table whose next check, under whatever name, may end an error; * for any.
    awaited_table TEXT,
    state         TEXT   NOT NULL
);
CREATE INDEX pair_state_by_health ON pair_state (health);
CREATE INDEX pair_state_by_awaited ON pair_state (awaited_table);

-- Checks before this time have been removed.
ALTER TABLE feed ADD COLUMN pruned_before BIGINT NOT NULL DEFAULT 0;

-- Changes of state that have yet to be turned into alerts. attempt_id is the check that brought one about.
CREATE TABLE state_change (
    position   BIGINT PRIMARY KEY,
    subject_id TEXT NOT NULL,
    run_id     TEXT,
    attempt_id TEXT,
    state      TEXT NOT NULL
);

-- What a worsening is measured against.
ALTER TABLE table_state ADD COLUMN extent TEXT;

CREATE TABLE mute (
    table_folded TEXT PRIMARY KEY,
    ends_at      BIGINT NOT NULL,
    reason       TEXT   NOT NULL
);

-- Alerts that a receiver has yet to take. message_id is set when they are grouped into a message.
CREATE TABLE outbox_alert (
    receiver   TEXT   NOT NULL,
    position   BIGINT NOT NULL,
    raised_at  BIGINT NOT NULL,
    -- A run that was asked for, whose other alerts are worth waiting for.
    run_id     TEXT,
    target     TEXT   NOT NULL,
    document   TEXT   NOT NULL,
    message_id TEXT,
    PRIMARY KEY (receiver, position)
);
CREATE INDEX outbox_alert_by_message ON outbox_alert (message_id);

CREATE TABLE outbox_message (
    message_id   TEXT PRIMARY KEY,
    receiver     TEXT    NOT NULL,
    position     BIGINT  NOT NULL,
    tries        INTEGER NOT NULL,
    next_try_at  BIGINT  NOT NULL,
    set_aside_at BIGINT,
    reason       TEXT
);

-- These went by the receiver's place in the configuration. The service gives them its identity when it starts.
INSERT INTO outbox_alert (receiver, position, raised_at, run_id, target, document, message_id)
SELECT '#' || receiver, position, raised_at, NULL, '', document, message_id FROM alert;
INSERT INTO outbox_message (message_id, receiver, position, tries, next_try_at)
SELECT message_id, '#' || receiver, 0, tries, next_try_at FROM alert_message;
DROP TABLE alert;
DROP TABLE alert_message;
