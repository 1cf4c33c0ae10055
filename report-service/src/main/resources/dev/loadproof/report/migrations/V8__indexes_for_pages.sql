-- With these, the chart and the search for runs read no result's document.
CREATE INDEX outcome_verdicts_by_time ON outcome (read_at, verdict);
CREATE INDEX outcome_runs_by_verdict ON outcome (verdict, run_id);
CREATE INDEX run_titles_by_time ON run (started_at, run_id, title);
