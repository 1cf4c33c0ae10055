-- What a run was planned from and left out, as JSON. NULL for the runs of earlier versions.
ALTER TABLE plan_chunk ADD COLUMN provenance TEXT;
