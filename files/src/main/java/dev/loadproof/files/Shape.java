package dev.loadproof.files;

/** What a field of text looks like. */
enum Shape {
    NUMBER,
    BOOLEAN,
    DATE,
    TIMESTAMP,
    ZONED_TIMESTAMP,
    TIME,
    /** An array or an object in a JSON file. */
    NESTED,
    TEXT
}
