package dev.loadproof.warehouse;

import org.jspecify.annotations.Nullable;

/** A temporary table of text in the scratch database: a column {@code side}, then {@code c0}, {@code c1} and so on. */
public interface SpillTable extends AutoCloseable {
    String NAME = "spill";

    /** May be called from several threads. */
    void add(int side, @Nullable String[] values);

    /** Makes the rows visible to the session, which keeps them until it ends. */
    @Override
    void close();
}
