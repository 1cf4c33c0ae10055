-- The database that the connection wh points at; the report store has its own.
CREATE DATABASE warehouse;
