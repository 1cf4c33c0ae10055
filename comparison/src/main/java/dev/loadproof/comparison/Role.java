package dev.loadproof.comparison;

import dev.loadproof.config.Names;

/** The source is what is trusted; the target is what is being checked. */
public enum Role {
    SOURCE,
    TARGET;

    @Override
    public String toString() {
        return Names.fold(name());
    }
}
