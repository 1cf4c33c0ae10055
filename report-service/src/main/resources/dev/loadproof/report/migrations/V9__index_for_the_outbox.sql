-- With lineage.report-to, every verdict is a message, so thousands may wait.
CREATE INDEX outbox_message_in_order ON outbox_message (receiver, position);
