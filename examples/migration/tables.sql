-- Six tables of the Chinook database, in SQL that DuckDB and PostgreSQL share.
CREATE TABLE artist (id int PRIMARY KEY, name text);
CREATE TABLE album (id int PRIMARY KEY, title text NOT NULL, artist_id int NOT NULL);
CREATE TABLE track (id int PRIMARY KEY, name text NOT NULL, album_id int, media_type_id int, genre_id int, composer text,
  milliseconds int, bytes int, unit_price decimal(10, 2));
CREATE TABLE playlist_track (playlist_id int, track_id int);
CREATE TABLE invoice (id int PRIMARY KEY, customer_id int, invoice_date timestamp, address text, city text, state text,
  country text, postal_code text, total decimal(10, 2));
CREATE TABLE invoice_line (id int PRIMARY KEY, invoice_id int, track_id int, unit_price decimal(10, 2), quantity int);
