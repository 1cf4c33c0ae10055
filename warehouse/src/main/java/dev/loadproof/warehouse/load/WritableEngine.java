package dev.loadproof.warehouse.load;

import dev.loadproof.warehouse.Engine;

/** An engine that files can be loaded into. */
public interface WritableEngine extends Engine {
    Writer writer(Statements sql);
}
