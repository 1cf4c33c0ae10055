package dev.loadproof.report.state;

/** What alerts and metrics tell apart. */
public enum Health {
    SOUND,
    DIFFERS,
    UNCHECKED
}
