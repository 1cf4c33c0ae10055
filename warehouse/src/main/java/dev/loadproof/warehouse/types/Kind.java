package dev.loadproof.warehouse.types;

/** The families of column types that every engine's own types fall into. */
public enum Kind {
    INTEGER,
    DECIMAL,
    FLOAT,
    BOOLEAN,
    TEXT,
    /** CHAR(n), whose trailing spaces are padding. */
    PADDED_TEXT,
    UUID,
    DATE,
    TIMESTAMP,
    ZONED_TIMESTAMP,
    TIME,
    ZONED_TIME,
    INTERVAL,
    BINARY,
    JSON,
    /** Arrays, structs and maps. */
    NESTED,
    /** Compared by its text form. */
    OTHER;

    public boolean isExactNumber() {
        return this == INTEGER || this == DECIMAL;
    }

    public boolean isNumberOrBoolean() {
        return isExactNumber() || this == FLOAT || this == BOOLEAN;
    }

    public boolean isText() {
        return this == TEXT || this == PADDED_TEXT;
    }

    public boolean hasDate() {
        return this == DATE || this == TIMESTAMP || this == ZONED_TIMESTAMP;
    }

    public boolean isTimeOfDay() {
        return this == TIME || this == ZONED_TIME;
    }

    /** Whether only the engine knows which texts a column of this kind takes. */
    public boolean isOpaque() {
        return switch (this) {
            case UUID, INTERVAL, BINARY, ZONED_TIME, NESTED, OTHER -> true;
            default -> false;
        };
    }

    public boolean isStructured() {
        return this == JSON || this == NESTED;
    }
}
