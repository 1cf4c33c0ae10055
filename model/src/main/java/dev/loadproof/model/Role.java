package dev.loadproof.model;

import dev.loadproof.config.Names;
import dev.loadproof.model.option.PerSide;
import org.jspecify.annotations.Nullable;

/** The source is what is trusted; the target is what is being checked. */
public enum Role {
    SOURCE,
    TARGET;

    public Role other() {
        return this == SOURCE ? TARGET : SOURCE;
    }

    public @Nullable String of(PerSide sql) {
        return this == SOURCE ? sql.source() : sql.target();
    }

    @Override
    public String toString() {
        return Names.fold(name());
    }

    /** The side's place in a list of both. */
    public int index() {
        return this == SOURCE ? 0 : 1;
    }
}
