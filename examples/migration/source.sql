-- The source, for DuckDB's shell.
.read tables.sql
COPY artist FROM 'chinook/Artist.csv' (HEADER);
COPY album FROM 'chinook/Album.csv' (HEADER);
COPY track FROM 'chinook/Track.csv' (HEADER);
COPY playlist_track FROM 'chinook/PlaylistTrack.csv' (HEADER);
COPY invoice FROM 'chinook/Invoice.csv' (HEADER);
COPY invoice_line FROM 'chinook/InvoiceLine.csv' (HEADER);
