package dev.loadproof.cli.client;

import java.util.List;

/** What the services made of several tables that were announced together. */
public record Announcements(List<Load> announced, List<String> uncovered) {
    /** A table's load, and the run that checks it. */
    public record Load(String table, String loadId, String runId) {}
}
