-- The target, for psql: a copy with the faults that migrations have.
\encoding UTF8
\ir tables.sql
\copy artist FROM 'chinook/Artist.csv' (FORMAT csv, HEADER)
\copy album FROM 'chinook/Album.csv' (FORMAT csv, HEADER)
\copy track FROM 'chinook/Track.csv' (FORMAT csv, HEADER)
\copy playlist_track FROM 'chinook/PlaylistTrack.csv' (FORMAT csv, HEADER)
\copy invoice FROM 'chinook/Invoice.csv' (FORMAT csv, HEADER)
\copy invoice_line FROM 'chinook/InvoiceLine.csv' (FORMAT csv, HEADER)
ALTER TABLE album ADD FOREIGN KEY (artist_id) REFERENCES artist;
ALTER TABLE track ADD FOREIGN KEY (album_id) REFERENCES album;
ALTER TABLE invoice_line ADD FOREIGN KEY (invoice_id) REFERENCES invoice ON DELETE CASCADE, ADD FOREIGN KEY (track_id) REFERENCES track;

-- Names were read in the wrong encoding, one batch was loaded twice, and the last invoices never came.
UPDATE artist SET name = convert_from(convert_to(name, 'UTF8'), 'LATIN1');
INSERT INTO playlist_track SELECT * FROM playlist_track WHERE playlist_id = 17;
DELETE FROM invoice WHERE id > 405;
-- A test order was left behind.
INSERT INTO invoice (id, customer_id, total) VALUES (9000, 1, 0.99);
INSERT INTO invoice_line VALUES (9000, 9000, 1, 0.99, 1);
-- This one is meant: the new system writes an unknown composer as an empty text.
UPDATE track SET composer = '' WHERE composer IS NULL;
